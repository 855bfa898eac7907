//===- Parts.h - Arrays on the memory of generated code ---------*- C++ -*-===//

#ifndef HPF_RUNTIME_PARTS_H
#define HPF_RUNTIME_PARTS_H

#include "hpf/Runtime/ABI.h"

/// As `hpfArrayCreate`, but this rank's part is at `data`, and has the extents
/// `partExtents` unless it is empty. Strides count elements, and that of the
/// dimension `fastest` is the least. If one rank's part is wrong, all fail.
extern "C" hpf::runtime::Descriptor *
hpfArrayWrapPart(const char *site, int64_t elementBytes, int64_t rank,
                 const int64_t *extents, int64_t axisCount,
                 const hpf::layout::TemplateAxis *axes, int64_t balanced,
                 const int64_t *partExtents, const int64_t *strides, void *data,
                 int64_t fastest);

#endif // HPF_RUNTIME_PARTS_H
