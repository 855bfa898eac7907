//===- Parts.h - The parts of a statement's explanation ---------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_RENDER_PARTS_H
#define HPF_LIB_EXPLAIN_RENDER_PARTS_H

#include "../Analysis/Traffic.h"
#include "Html.h"

namespace hpf::explain {

/// The mapping in words, and a picture with the section, which is not empty,
/// marked if `marksSection`.
Html drawOwnership(const Operand &operand, bool marksSection);

Html drawLoad(const Load &load);
Html drawTraffic(const Traffic &traffic, int64_t elementBytes);

/// The tables or the sets of the statement's strategy.
Html describeEnumeration(const Statement &statement);

/// For a fill or a copy, on `rank`.
Html describeAutoPlan(const Statement &statement, const Machine &machine,
                      int64_t rank);

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_RENDER_PARTS_H
