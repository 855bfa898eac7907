"""Redistributions and stencils in Fortran, against their MLIR versions.

One process runs both versions in turn: the Fortran program calls the MLIR
functions through bind(C), and holds their arrays as C pointers.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator, Sequence

from harness.arrays import Array
from harness.fortran import (FLANG, check_agreement, compile_program, finish,
                             on_ranks, start)
from harness.jobs import Bench, Statement
from harness.program import CONSTANT, TypeWriter, array_type
from harness.targets import Target, mean_at_most, print_table
from harness.tools import compile_library

from . import redistributions, stencils

REPEATS = 5
STYLES = ("array", "do", "independent")

# One sweep of each stencil. `u[1,0]` is a neighbour in the array that is read.
FORMULAS = {
    "heat": "u[0] + 0.25d0 * (u[-1] - 2 * u[0] + u[1])",
    "relax": "0.25d0 * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1])",
    "blur": "0.25d0 * u[0,0] + 0.125d0 * (u[-1,0] + u[1,0] + u[0,-1] + u[0,1])"
            " + 0.0625d0 * (u[-1,-1] + u[1,-1] + u[-1,1] + u[1,1])",
    "diffuse": "0.25d0 * u[0,0,0] + 0.125d0 * (u[-1,0,0] + u[1,0,0]"
               " + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1])",
    "wave": "2 * u[0,0] - v[0,0] + c[0,0] * (0.16d0 * (u[-1,0] + u[1,0]"
            " + u[0,-1] + u[0,1]) - 0.01d0 * (u[-2,0] + u[2,0] + u[0,-2]"
            " + u[0,2]) - 0.6d0 * u[0,0])",
}


@dataclass(frozen=True)
class Kernel:
    name: str
    shape: Sequence[int]
    # By the name of each array, in Fortran's syntax and as a type in MLIR.
    distributions: dict[str, str]
    types: dict[str, str]
    declarations: str
    statements: str
    # The MLIR function, which takes `count` and then the arrays.
    twin: str
    count: int


def spell_kernel(number: int, kernel: Kernel) -> str:
    """A subroutine that prints a checksum, and the time of either version."""
    arrays = list(kernel.distributions)
    indices = "ijk"[:len(kernel.shape)]
    bounds = ", ".join(f"0:{n - 1}" for n in kernel.shape)
    header = ", ".join(f"{index} = 0:{n - 1}"
                       for index, n in zip(indices, kernel.shape))
    element = f"({', '.join(indices)})"
    seed = " + ".join(f"{3 + 4 * place} * {index}"
                      for place, index in enumerate(indices))
    centre = ", ".join(str(n // 2) for n in kernel.shape)
    each = "\n".join
    return f"""
subroutine kernel{number}
  use iso_c_binding
  implicit none
  real(8), save, dimension({bounds}) :: {', '.join(arrays)}
  {kernel.declarations}
{each(f"!hpf$ distribute {array}{distribution}"
      for array, distribution in kernel.distributions.items())}
  type(c_ptr) twins({len(arrays)})
  integer i, j, k, step, repeat
  integer(8) :: start, middle, finish, rate, ours, theirs
  interface
    type(c_ptr) function create(which) bind(c, name="create{number}")
      import
      integer(8), value :: which
    end function
    subroutine twin(count, {', '.join(arrays)}) bind(c, name="{kernel.twin}")
      import
      integer(8), value :: count
      type(c_ptr), value :: {', '.join(arrays)}
    end subroutine
  end interface

{each(f"forall ({header}) {array}{element} = mod({seed}, {11 + place}) / 16d0"
      for place, array in enumerate(arrays))}
#ifdef _HPF
  twins = [(create(int(i, 8)), i = 0, {len(arrays) - 1})]
#endif
  ours = huge(ours)
  theirs = huge(theirs)
  do repeat = 1, {REPEATS}
    call system_clock(start, rate)
{kernel.statements}
    call system_clock(middle)
#ifdef _HPF
    call twin({kernel.count}_8, &
      {', '.join(f"twins({place + 1})" for place in range(len(arrays)))})
#endif
    call system_clock(finish)
    ours = min(ours, middle - start)
    theirs = min(theirs, finish - middle)
  end do
  print '(2es20.10)', sum(u**2), u({centre})
  write (0, '(a, 2es14.6)') 'seconds', real([ours, theirs]) / rate
end subroutine
"""


def spell_creation(number: int, kernel: Kernel) -> str:
    """An MLIR function that returns array number `which`, filled."""
    whole = ", ".join(f"0:{n - 1}" for n in kernel.shape)
    plain = array_type("x".join("?" * len(kernel.shape)), "f64", None)
    regions = [f"""{{
    %new = hpf.create : {type}
    hpf.section_assign %new[{whole}] = %half : {type}, f64
    %plain = hpf.cast %new : {type} to {plain}
    scf.yield %plain : {plain}
  }}""" for type in kernel.types.values()]
    cases = "".join(f"case {place} {region} "
                    for place, region in enumerate(regions[1:], 1))
    return f"""
func.func @create{number}(%which: index) -> {plain} {{
  %half = arith.constant 0.5 : f64
  %array = scf.index_switch %which -> {plain}
  {cases}default {regions[0]}
  return %array : {plain}
}}
"""


def measure(bench: Bench, title: str, kernels: Sequence[Kernel], twins: str,
            libraries: Iterable[Path], ranks: Sequence[int]
            ) -> dict[tuple[str, int], float]:
    """By name and ranks, the time of the Fortran over that of the MLIR."""
    source = bench.scratch / f"{title}.F90"
    source.write_text(
        "".join(spell_kernel(*each) for each in enumerate(kernels))
        + "character(9) text\ncall get_command_argument(1, text)\n"
        + "".join(f"if (text == '{number}') call kernel{number}\n"
                  for number in range(len(kernels))) + "end\n")
    functions = source.with_suffix(".mlir")
    functions.write_text(twins + "".join(
        spell_creation(*each) for each in enumerate(kernels)))
    ours = compile_program([bench.build / "bin/hpfc", "-Werror"],
                           source.with_suffix(""), source, functions,
                           *libraries)
    plain = compile_program([*FLANG, "-mcmodel=medium"],
                            source.with_suffix(".flang"), source)
    ratios = {}
    for number, kernel in enumerate(kernels):
        expected, _ = finish(start([plain, str(number)]))
        for count in ranks:
            results, (fortran, mlir) = finish(
                start(on_ranks(count, ours, str(number))))
            check_agreement(kernel.name, results, expected)
            ratios[kernel.name, count] = fortran / mlir
    return ratios


def make_redistribution(number: int, case: Statement) -> tuple[Kernel, str]:
    """Also returns the MLIR function."""
    source, target = redistributions.get_arrays(case)
    arrays: dict[str, Array] = {"u": target, "v": source}
    writer = TypeWriter(CONSTANT)
    types = {name: array_type(writer.shape(array.shape), "f64",
                              writer.mapping(array))
             for name, array in arrays.items()}
    grids = ", ".join(
        f"p{name}({', '.join(str(axis.processors) for axis in array.axes)})"
        for name, array in arrays.items())
    distributions = {
        name: "(" + ", ".join(axis.format.replace("(k)", f"({axis.k})")
                              for axis in array.axes) + f") onto p{name}"
        for name, array in arrays.items()}
    count = max(2, 2 * 10**7 // math.prod(target.shape))
    whole = ", ".join(f"0:{n - 1}" for n in target.shape)
    return Kernel(
        redistributions.get_name(case), target.shape, distributions, types,
        f"!hpf$ processors {grids}",
        f"do step = 1, {count}\nu = v\nend do", f"twin{number}", count), f"""
func.func @twin{number}(%count: index, %u: {types['u']}, %v: {types['v']}) {{
  affine.for %step = 0 to %count {{
    hpf.section_assign %u[{whole}] = %v[{whole}] : {types['u']}, {types['v']}
  }}
  return
}}
"""


def spell_sweep(case: stencils.Case, style: str, old: str, new: str) -> str:
    radius = case.stencil.radius
    indices = "ijk"[:len(case.shape)]
    ranges = [(radius, n - 1 - radius) for n in case.shape]
    is_coloured = case.stencil.arrays == 1
    has_sections = style == "array" and not is_coloured

    def spell_reference(match: re.Match[str]) -> str:
        offsets = map(int, match[2].split(","))
        subscripts = (f"{low + offset}:{high + offset}" if has_sections
                      else f"{index}{offset:+}".removesuffix("+0") for
                      index, (low, high), offset in zip(indices, ranges,
                                                        offsets))
        array = {"u": old, "v": new, "c": "c"}[match[1]]
        return f"&\n{array}({', '.join(subscripts)})"

    assignment = re.sub(
        r"(\w)\[(.*?)\]", spell_reference,
        f"v[{','.join('0' * len(indices))}] = "
        + FORMULAS[case.stencil.function])[2:]
    colour = "mod(i + j + step, 2) == 1"
    if has_sections:
        return assignment
    if style == "array":
        header = ", ".join(f"{index} = {low}:{high}"
                           for index, (low, high) in zip(indices, ranges))
        return f"forall ({header}, {colour}) {assignment}"
    nest = f"if ({colour}) {assignment}" if is_coloured else assignment
    directive = "!hpf$ independent\n" if style == "independent" else ""
    for index, (low, high) in zip(indices, ranges):
        nest = f"{directive}do {index} = {low}, {high}\n{nest}\nend do"
    return nest


def make_stencil(case: stencils.Case, style: str) -> Kernel:
    formats = ", ".join(["*"] * (len(case.shape) - 1) + ["block"])
    arrays = "uvc"[:case.stencil.arrays]
    pairs = ["uu"] if len(arrays) == 1 else ["uv", "vu"]
    sweeps = "\n".join(spell_sweep(case, style, pair[0], pair[1])
                       for pair in pairs)
    type = array_type("x".join(map(str, case.shape)), "f64", f"[{formats}]")
    return Kernel(
        f"{case.name} {style}", case.shape,
        dict.fromkeys(arrays, f"({formats})"), dict.fromkeys(arrays, type), "",
        f"do step = 1, {case.sweeps // len(pairs)}\n{sweeps}\nend do",
        case.stencil.function, case.sweeps)


def run_redistributions(bench: Bench,
                        pattern: re.Pattern[str]) -> Iterator[Target]:
    pairs = [make_redistribution(number, case) for number, case
             in enumerate(redistributions.fixed_cases())
             if pattern.search(redistributions.get_name(case))]
    if not pairs:
        return
    ratios = {name: ratio for (name, _), ratio in measure(
        bench, "redistributions", [kernel for kernel, _ in pairs],
        "".join(twin for _, twin in pairs), [], [2]).items()}
    print_table(["redistributions in Fortran", "time over MLIR"],
                ratios.items())
    yield mean_at_most("redistributions in Fortran, time over MLIR", ratios,
                       1.05)


def run_stencils(bench: Bench, pattern: re.Pattern[str]) -> Iterator[Target]:
    cases = [case for case in stencils.IN_CACHE + stencils.BEYOND_CACHE
             if pattern.search(case.name)]
    if not cases:
        return
    libraries = []
    for source in {case.stencil.source for case in cases}:
        link = bench.scratch / f"twin-{Path(source).name}"
        link.symlink_to(stencils.ROOT / source)
        libraries.append(compile_library(bench.build, link))
    ratios = measure(bench, "stencils", [
        make_stencil(case, style) for case in cases for style in STYLES],
        "", libraries, [1, 2])
    columns = [(style, ranks) for style in STYLES for ranks in (1, 2)]
    print_table(["stencils in Fortran, time over MLIR",
                 *(f"{style}, {ranks}" for style, ranks in columns)],
                ([case.name, *(ratios[f"{case.name} {style}", ranks]
                               for style, ranks in columns)]
                 for case in cases))
    for style in STYLES:
        yield mean_at_most(
            f"stencils in Fortran, {style} style, time over MLIR",
            {f"{name} {ranks}": ratio
             for (name, ranks), ratio in ratios.items()
             if name.endswith(style)}, 1.05)
