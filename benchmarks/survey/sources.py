"""Writes a case as a function in MLIR and as subroutines in Fortran."""

from harness.arrays import Array, Section
from harness.program import Function, Knowledge

from .cases import Case, get_triplets

FORTRAN_TYPES = {"i8": "integer(1)", "i16": "integer(2)", "f32": "real(4)",
                 "f64": "real(8)", "complex<f64>": "complex(8)"}


def write_function(case: Case, knowledge: Knowledge) -> Function:
    """Its one scalar is a fill's value, or a reduction's result."""
    type = case.element
    function = Function(type, knowledge)
    arrays = {name: function.add_argument(array)
              for name, array in case.arrays.items()}
    a, b = arrays["a"], arrays.get("b", arrays["a"])
    add, multiply, greater = {
        "i": ("arith.addi", "arith.muli", "arith.cmpi sgt"),
        "f": ("arith.addf", "arith.mulf", "arith.cmpf ogt"),
        "c": ("complex.add", "complex.mul", "")}[type[0]]

    def select(name: str, section: Section) -> str:
        array = arrays[name]
        return f"{function.select(array, section)} : {array.type}"

    def compute(inputs: list[tuple[str, Section]], terms: list[int]) -> None:
        """Assigns the sum of the inputs whose numbers `terms` lists."""
        operands = ", ".join(f"%x{number} = {select(*each)}"
                             for number, each in enumerate(inputs))
        total, lines = f"%x{terms[0]}", []
        for step, term in enumerate(terms[1:]):
            lines.append(f"%sum{step} = {add} {total}, %x{term} : {type}")
            total = f"%sum{step}"
        if case.kind == "masked":
            lines.append(f"%mask = {greater}, %x0, %x1 : {type}")
            total += " if %mask"
        function.emit(f"hpf.forall {select('a', case.target)} with "
                      f"({operands}) {{ {' '.join(lines)} "
                      f"hpf.result {total} : {type} }}")

    match case.kind:
        case "fill":
            function.fill(a, case.target)
        case "cshift":
            dimension, distance = case.shift
            function.emit(
                f"hpf.cshift {function.select(a, case.target)} = "
                f"{function.select(b, case.source)} dim {dimension} by "
                f"{function.constant(distance)} : {a.type}, {b.type}")
        case "forall" | "masked":
            compute([("b", case.source), ("c", case.target)],
                    [0, 1, 1] if case.kind == "forall" else [0, 1])
        case "stencil":
            compute([("b", each) for each in case.neighbours],
                    [*range(2 * case.rank)])
        case "reduce":
            total = function.define(
                f"hpf.reduce sum with (%a = {select('a', case.target)}, %b = "
                f"{select('b', case.source)}) -> {type} {{ %product = "
                f"{multiply} %a, %b : {type} hpf.result %product : {type} }}")
            function.emit(
                f"memref.store {total}, %elements[{function.constant(0)}] : "
                f"{function.elements.type}")
        case _:
            function.assign(a, case.target, b, case.source,
                            (1, 0) if case.kind == "transpose" else ())
    return function


def spell_mapping(name: str, array: Array) -> str:
    formats = ", ".join(axis.format.replace("(k)", f"({axis.k})")
                        for axis in array.axes)
    if not array.aligned:
        return f"!hpf$ distribute {name}({formats})"
    cells = ", ".join(f"0:{axis.cells - 1}" for axis in array.axes)
    places = ", ".join(f"{axis.stride} * {index} + {axis.offset}"
                       for axis, index in zip(array.axes, "ijkl"))
    indices = ", ".join("ijkl"[:len(array.axes)])
    return (f"!hpf$ template t{name}({cells})\n"
            f"!hpf$ distribute t{name}({formats})\n"
            f"!hpf$ align {name}({indices}) with t{name}({places})")


def spell_statement(case: Case) -> str:
    def select(name: str, section: Section) -> str:
        return name + "(" + ", ".join(
            f"{each.lower}:{each.upper}:{each.stride}"
            for each in get_triplets(section)) + ")"

    a, c = (select(name, case.target) for name in "ac")
    b = select("ba"[case.kind == "overlap"], case.source)
    dimension, distance = case.shift
    return {
        "fill": f"{a} = scalar",
        "transpose": f"{a} = transpose({b})",
        "cshift": f"a = cshift(b, {distance}, {dimension + 1})",
        "forall": f"{a} = {b} + {c} + {c}",
        "masked": f"where ({b} > {c}) {a} = {b} + {c}",
        "reduce": f"scalar = sum({a} * {b})",
        "stencil": f"{a} = " + " + &\n".join(
            select("b", each) for each in case.neighbours),
    }.get(case.kind, f"{a} = {b}")


def write_module(number: int, case: Case) -> str:
    """`createN` gives the addresses of this rank's parts."""
    type = FORTRAN_TYPES[case.element]
    shape = ", ".join(":" * case.rank)
    mappings = "\n".join(spell_mapping(*each) for each in case.arrays.items())
    allocations = "\n".join(
        f"allocate ({name}({', '.join(f'0:{n - 1}' for n in array.shape)}))\n"
        f"call locate({name}, places({place}))"
        for place, (name, array) in enumerate(case.arrays.items(), 1))
    return f"""
module case{number}
  {type}, allocatable, dimension({shape}) :: {', '.join(case.arrays)}
{mappings}
contains
  extrinsic(hpf_local) subroutine locate(part, place)
    {type} :: part({shape})
    integer(8) :: place
    place = loc(part)
  end subroutine
  subroutine create{number}(places) bind(c)
    integer(8) :: places(3)
{allocations}
  end subroutine
  subroutine run{number}(scalar) bind(c)
    {type} :: scalar
    {spell_statement(case)}
  end subroutine
  subroutine destroy{number}() bind(c)
    deallocate ({', '.join(case.arrays)})
  end subroutine
end module
"""
