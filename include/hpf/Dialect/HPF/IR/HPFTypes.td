//===- HPFTypes.td - The distributed array type ------------*- tablegen -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFTYPES_TD
#define HPF_DIALECT_HPF_IR_HPFTYPES_TD

include "hpf/Dialect/HPF/IR/HPFDialect.td"
include "mlir/IR/AttrTypeBase.td"

def HPF_ArrayType : TypeDef<HPF_Dialect, "Array"> {
  let mnemonic = "array";
  let summary = "distributed array";
  let description = [{
    A value of this type refers to an array whose elements are spread over the
    ranks. The type gives the extents, the element type and the mapping, which
    is a distribution or an alignment. Any number may be `?`, a run-time value.
    A type without a mapping says nothing about it.

    ```mlir
    !hpf.array<60xf32, [cyclic(4)] onto [3]>
    !hpf.array<?x?xf64, [cyclic(?), block]>
    !hpf.array<32xi8, [3 * d0 + 1] in #hpf.template<100, [cyclic(4)] onto [3]>>
    !hpf.array<?x?xcomplex<f32>>
    ```

    Constraints:
    - The rank is 1 to 7, and an extent is at most 2^48.
    - Elements are `index`, integers of 1 to 128 bits, floats other than `tf32`,
      or complex numbers of those.
  }];
  let parameters = (ins
    ArrayRefParameter<"int64_t">:$shape,
    "::mlir::Type":$elementType,
    AttrOrTypeParameter<"::mlir::Attribute",
                        "a distribution, an alignment or null">:$mapping);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::llvm::ArrayRef<int64_t>":$shape,
        "::mlir::Type":$elementType, CArg<"::mlir::Attribute", "{}">:$mapping),
      "return $_get(elementType.getContext(), shape, elementType, mapping);">
  ];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    static bool isValidElementType(::mlir::Type type);

    int64_t getRank() const { return getShape().size(); }

    /// The distance between two adjacent elements in memory.
    int64_t getElementBytes() const;

    bool hasKnownMapping() const { return getMapping() != nullptr; }

    /// Whether the distributed axes share all ranks.
    bool isBalanced() const;

    /// The axes of the template, with `kUnknown` for `?` and for the processors
    /// of a balanced grid. There are none if the mapping is unknown.
    ::llvm::SmallVector<layout::TemplateAxis> getAxes() const;

    /// The fields that every array of this type has in its descriptor, and
    /// `kUnknown` for the others.
    layout::Dimension getDimension(int64_t dimension) const;

    /// The number of `?`.
    size_t getNumDynamicParameters() const;

    /// Pairs each `?`, in textual order, with one of `dynamic`. Those that are
    /// left over become `kUnknown`.
    ArrayParameters bind(::llvm::ArrayRef<::mlir::OpFoldResult> dynamic) const;

    /// Returns the type of this form that has other numbers, which must pass
    /// `layout::checkMapping`.
    ArrayType withNumbers(::llvm::ArrayRef<int64_t> shape,
                          ::llvm::ArrayRef<layout::TemplateAxis> axes) const;

    /// Whether every array of this type is also one of type `other`.
    bool implies(ArrayType other) const;
  }];
}

#endif // HPF_DIALECT_HPF_IR_HPFTYPES_TD
