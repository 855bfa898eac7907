//===- HPFAttributes.td - Mappings and subscripts ----------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFATTRIBUTES_TD
#define HPF_DIALECT_HPF_IR_HPFATTRIBUTES_TD

include "hpf/Dialect/HPF/IR/HPFDialect.td"
include "mlir/IR/AttrTypeBase.td"

class HPF_Attr<string name, string attrMnemonic> : AttrDef<HPF_Dialect, name> {
  let mnemonic = attrMnemonic;
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def HPF_DistributionAttr : HPF_Attr<"Distribution", "distribution"> {
  let summary = "How the axes of an array or template are dealt to processors";
  let description = [{
    Each axis has one of these formats, where `p` is its number of processors:

    | Format | Processor of cell `i` |
    |---|---|
    | `cyclic(k)` | `floor(i / k) mod p` |
    | `cyclic` | the same as `cyclic(1)` |
    | `block(k)` | `floor(i / k)`; `k * p` must cover the axis |
    | `block` | the same as `block(ceil(extent / p))` |
    | `*` | the axis is not distributed |

    `onto` gives `p` for each distributed axis. Without it, those axes share
    all ranks as evenly as they can. The grid is filled with ranks in
    column-major order, and ranks beyond it own nothing. If no axis is
    distributed, every rank holds a copy. `?` stands for a run-time value.

    Example: `#hpf.distribution<[cyclic(4), *, block] onto [3, ?]>`
  }];
  let parameters = (ins
    ArrayRefParameter<"::hpf::layout::Format", "for each axis">:$formats,
    ArrayRefParameter<"int64_t", "for each axis; 1 if it has none">:$blockSizes,
    ArrayRefParameter<"int64_t", "for each distributed axis, or empty">:$grid);
  let extraClassDeclaration = [{
    /// Whether the distributed axes share all ranks.
    bool isBalanced() const;

    /// The axes of an array of `shape` that is distributed directly.
    ::llvm::SmallVector<layout::TemplateAxis>
    getAxes(::llvm::ArrayRef<int64_t> shape) const;
  }];
}

def HPF_TemplateAttr : HPF_Attr<"Template", "template"> {
  let summary = "A distributed index space that arrays are aligned with";
  let description = [{
    A template has extents and a distribution, but no storage.

    Example: `#hpf.template<100x?, [cyclic(4), block] onto [3, 2]>`
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape,
                        "DistributionAttr":$distribution);
}

def HPF_AlignmentAttr : HPF_Attr<"Alignment", "alignment"> {
  let summary = "Where the elements of an array lie in a template";
  let description = [{
    Each axis of the template has one of these entries:

    | Entry | Meaning |
    |---|---|
    | `a * dN + b` | index `i` of dimension `N` lies in cell `a * i + b` |
    | `b` | the array lies in cell `b` alone |
    | `*` | every cell holds a copy |

    `a` has either sign, and `a` and `b` may be `?`. A dimension that no entry
    names is collapsed: it is not distributed.

    Example: `#hpf.alignment<[3 * d1 + 1, *, 5] in #template>`

    Constraints:
    - No dimension is named twice, and `a` is not 0.
    - Every element lies inside the template.
  }];
  let parameters = (ins
    ArrayRefParameter<"int64_t", "as in `layout::TemplateAxis`">:$dimensions,
    ArrayRefParameter<"int64_t">:$strides,
    ArrayRefParameter<"int64_t">:$offsets,
    "TemplateAttr":$target);
  let extraClassDeclaration = [{
    ::llvm::SmallVector<layout::TemplateAxis> getAxes() const;
  }];
}

def HPF_SubscriptsAttr : HPF_Attr<"Subscripts", "subscripts"> {
  let summary = "The constant parts of the subscripts of a section";
  let description = [{
    A subscript is one index or a triplet `lower:upper:stride`, which includes
    its upper bound. A stride of 1 may be left out. `?` stands for the op's
    next subscript operand, which the op's own syntax shows in its place.

    Example: `#hpf.subscripts<[0:?:6, 3]>`
  }];
  let parameters = (ins ArrayRefParameter<"::hpf::layout::Subscript">:$list);
  let genVerifyDecl = 0;
  let extraClassDeclaration = [{
    /// The number of `?`.
    size_t getNumDynamic() const;

    /// The number of triplets.
    size_t getSectionRank() const;
  }];
}

#endif // HPF_DIALECT_HPF_IR_HPFATTRIBUTES_TD
