"""The operations that fuse, as MLIR.

These are the ones whose results are exact or correctly rounded, and so equal
to NumPy's. NumPy itself computes all others, on each rank's part.
"""

from typing import Callable, Sequence

import numpy as np

from ._storage import DType

# Writes an op, and returns the name of its result.
Emit = Callable[[str], str]


def to_mlir(dtype: DType) -> str:
    bits = 8 * dtype.itemsize
    return {"b": "i1", "f": f"f{bits}",
            "c": f"complex<f{bits // 2}>"}.get(dtype.kind, f"i{bits}")


def _binary(**ops: str) -> dict[str, str]:
    return {kinds: f"{op} {{0}}, {{1}} : {{T}}" for kinds, op in ops.items()}


def _unary(**ops: str) -> dict[str, str]:
    return {kinds: f"{op} {{0}} : {{T}}" for kinds, op in ops.items()}


def _comparison(name: str) -> dict[str, str]:
    return _binary(bu=f"arith.cmpi u{name},", i=f"arith.cmpi s{name},",
                   f=f"arith.cmpf o{name},")


_IDENTITY = "{0}"
_ABSOLUTE = "math.absf {0} : {T}; arith.constant {infinity} : {T}"
# Ops of an integer shift by its width or more have no defined result.
_SHIFT = ("arith.constant {bits} : {T}; arith.cmpi ult, {1}, {2} : {T}; "
          "arith.constant 0 : {T}; %s {0}, {1} : {T}; "
          "arith.select {3}, {5}, {4} : {T}")

# For each ufunc and each kind of operand, ops that `;` separates. The numbers
# name the operands, and then the results so far.
_RECIPES: dict[str, dict[str, str]] = {
    "add": _binary(b="arith.ori", iu="arith.addi", f="arith.addf",
                   c="complex.add"),
    "subtract": _binary(iu="arith.subi", f="arith.subf", c="complex.sub"),
    "multiply": _binary(b="arith.andi", iu="arith.muli", f="arith.mulf"),
    "divide": _binary(f="arith.divf"),
    "minimum": _binary(bu="arith.minui", i="arith.minsi", f="arith.minimumf"),
    "maximum": _binary(bu="arith.maxui", i="arith.maxsi", f="arith.maximumf"),
    "copysign": _binary(f="math.copysign"),
    "bitwise_and": _binary(biu="arith.andi"),
    "bitwise_or": _binary(biu="arith.ori"),
    "bitwise_xor": _binary(biu="arith.xori"),
    "logical_and": _binary(b="arith.andi"),
    "logical_or": _binary(b="arith.ori"),
    "logical_xor": _binary(b="arith.xori"),
    "equal": _binary(biu="arith.cmpi eq,", f="arith.cmpf oeq,",
                     c="complex.eq"),
    "not_equal": _binary(biu="arith.cmpi ne,", f="arith.cmpf une,",
                         c="complex.neq"),
    "less": _comparison("lt"),
    "less_equal": _comparison("le"),
    "greater": _comparison("gt"),
    "greater_equal": _comparison("ge"),
    "left_shift": {"iu": _SHIFT % "arith.shli"},
    "right_shift": {
        "u": _SHIFT % "arith.shrui",
        "i": "arith.constant {sign_bit} : {T}; arith.minui {1}, {2} : {T}; "
             "arith.shrsi {0}, {3} : {T}"},
    "positive": {"iufc": _IDENTITY},
    "negative": {"iu": "arith.constant 0 : {T}; arith.subi {1}, {0} : {T}",
                 **_unary(f="arith.negf", c="complex.neg")},
    "absolute": {"bu": _IDENTITY, **_unary(i="math.absi", f="math.absf")},
    "fabs": _unary(f="math.absf"),
    "conjugate": {"iuf": _IDENTITY, **_unary(c="complex.conj")},
    "square": {"iu": "arith.muli {0}, {0} : {T}",
               "f": "arith.mulf {0}, {0} : {T}"},
    "reciprocal": {"f": "arith.constant 1.0 : {T}; arith.divf {1}, {0} : {T}"},
    "sqrt": _unary(f="math.sqrt"),
    "floor": _unary(f="math.floor"),
    "ceil": _unary(f="math.ceil"),
    "trunc": _unary(f="math.trunc"),
    "rint": _unary(f="math.roundeven"),
    "invert": {"biu": "arith.constant -1 : {T}; arith.xori {0}, {1} : {T}"},
    "logical_not": {"b": "arith.constant true; arith.xori {0}, {1} : i1"},
    "isnan": {"f": "arith.cmpf uno, {0}, {0} : {T}"},
    "isinf": {"f": _ABSOLUTE + "; arith.cmpf oeq, {1}, {2} : {T}"},
    "isfinite": {"f": _ABSOLUTE + "; arith.cmpf one, {1}, {2} : {T}"},
    # These are no ufuncs.
    "where": {"biufc": "arith.select {2}, {0}, {1} : {T}"},
    "real": _unary(c="complex.re"),
    "imag": _unary(c="complex.im"),
}


def find_recipe(name: str, operand: DType) -> str:
    """Empty if the operation does not fuse."""
    return next((recipe for kinds, recipe in _RECIPES.get(name, {}).items()
                 if operand.kind in kinds), "")


def emit_operation(emit: Emit, name: str, operand: DType,
                   operands: Sequence[str]) -> str:
    recipe = find_recipe(name, operand)
    values = list(operands)
    bits = 8 * operand.itemsize
    infinity = ""
    if operand.kind == "f":
        infinity = hex(np.array(np.inf, operand).view(f"u{bits // 8}")[()])
    for op in [] if recipe == _IDENTITY else recipe.split("; "):
        values.append(emit(op.format(*values, T=to_mlir(operand), bits=bits,
                                     sign_bit=bits - 1, infinity=infinity)))
    return values[-1]


def emit_cast(emit: Emit, value: str, old: DType, new: DType) -> str:
    source, target = to_mlir(old), to_mlir(new)

    def convert(op: str, value: str = value, to: str = target) -> str:
        return emit(f"arith.{op} {value} : {source} to {to}")

    if source == target:
        return value
    if "c" in (old.kind, new.kind):
        return _emit_complex_cast(emit, value, old, new)
    zero = f"arith.constant {'0.0' if old.kind == 'f' else 0} : {source}"
    if new.kind == "b":
        return emit_operation(emit, "not_equal", old, [value, emit(zero)])
    widens = old.kind == "b" or new.itemsize > old.itemsize
    if old.kind != "f":
        sign = "s" if old.kind == "i" else "u"
        if new.kind == "f":
            return convert(f"{sign}itofp")
        return convert(f"ext{sign}i" if widens else "trunci")
    if new.kind == "f":
        return convert("extf" if widens else "truncf")
    # As in C, a value beyond the type wraps around if a wider one holds it.
    if new == np.uint64:
        is_negative = emit_operation(emit, "less", old, [value, emit(zero)])
        return emit(f"arith.select {is_negative}, {convert('fptosi')}, "
                    f"{convert('fptoui')} : i64")
    wide = np.promote_types(new, np.int32)
    return emit_cast(emit, convert("fptosi", to=to_mlir(wide)), wide, new)


def _emit_complex_cast(emit: Emit, value: str, old: DType, new: DType) -> str:
    old_part, new_part = (np.empty(0, each).real.dtype for each in (old, new))
    parts = [value] if old.kind != "c" else [
        emit_operation(emit, name, old, [value]) for name in ("real", "imag")]
    parts = [emit_cast(emit, part, old_part, new_part) for part in parts]
    if new.kind == "b":
        return emit_operation(emit, "logical_or", new, parts)
    if new.kind != "c":
        return parts[0]
    parts.append(emit(f"arith.constant 0.0 : {to_mlir(new_part)}"))
    return emit(f"complex.create {parts[0]}, {parts[1]} : {to_mlir(new)}")
