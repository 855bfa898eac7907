"""Prints a program in which one thing has the given size."""

import sys

what, size = sys.argv[1], int(sys.argv[2])
rank = size if what == "rank" else 1
extent = size if what == "extent" else 100
grid = size if what == "grid" else 2
formats = ", ".join(["cyclic(3)"] + ["*"] * (rank - 1))
type = f"!hpf.array<{f'{extent}x' * rank}f64, [{formats}] onto [{grid}]>"
sections = [", ".join([f"{first}:{extent - 2 + first}"] * rank)
            for first in (0, 1)]
openings = {
    "branches": ["scf.if %c {"] * (size if what == "branches" else 0),
    "loops": [f"scf.for %i{level} = %n to %m step %n {{"
              for level in range(size if what == "loops" else 0)],
}.get(what, [])
print(f"func.func @f(%a: {type}, %c: i1, %n: index, %m: index) {{",
      *openings,
      f"hpf.section_assign %a[{sections[0]}] = %a[{sections[1]}] : "
      f"{type}, {type}",
      *"}" * len(openings), "return", "}", sep="\n")
