"""Compares seeded random HPF programs with flang-22's sequential builds.

All values are small whole numbers, so the order of a sum does not matter.
"""

import random
from dataclasses import dataclass

from compare import compare, make_parser

LEAST_EXTENT = 6


@dataclass
class Array:
    name: str
    type: str
    bounds: list
    is_allocatable: bool

    @property
    def rank(self):
        return len(self.bounds)

    def spell_bounds(self):
        return ", ".join(f"{lower}:{upper}" for lower, upper in self.bounds)


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.arrays = [self.draw_array(f"a{index}", rank)
                       for index, rank in enumerate([1, 1, 1, 2, 2, 2, 3])]
        self.replicated = self.random.choice(self.arrays)

    def draw_array(self, name, rank):
        lowers = [self.random.choice([1, 1, 0, -3]) for _ in range(rank)]
        bounds = [(lower, lower + self.random.randint(LEAST_EXTENT, 17) - 1)
                  for lower in lowers]
        kind = self.random.choice(["integer", "integer(8)", "real", "real(8)"])
        return Array(name, kind, bounds, self.random.random() < 0.3)

    def pick(self, least_rank=1):
        return self.random.choice(
            [array for array in self.arrays if array.rank >= least_rank])

    def number(self, value):
        """Spells a number, perhaps so that only the run tells it."""
        is_hidden = self.random.random() < 0.3
        return f"({value} + zero)" if is_hidden else f"({value})"

    def formats(self, rank):
        choices = ["block", "cyclic", "cyclic(2)", "cyclic(5)"]
        formats = [self.random.choice(choices + ["*"] * 3)
                   for _ in range(rank)]
        formats[self.random.randrange(rank)] = self.random.choice(choices)
        return ", ".join(formats)

    def directives(self, array):
        if array.rank == 1 and self.random.random() < 0.4:
            stride = self.random.choice([1, 2, -1])
            cell = f"cells({stride} * i + 20)"
            return [f"!hpf$ align {array.name}(i) with {cell}"]
        return [f"!hpf$ distribute {array.name}({self.formats(array.rank)})"]

    def progression(self, bounds, count):
        """The start and stride of `count` indices within the bounds."""
        lower, upper = bounds
        stride = self.random.choice([
            stride for stride in (1, 1, 1, 2, 3, -1, -2)
            if abs(stride) * (count - 1) <= upper - lower])
        span = abs(stride) * max(count - 1, 0)
        start = self.random.randint(lower, upper - span)
        return (start if stride > 0 else start + span), stride

    def reference(self, array, shape, spell):
        """Gives each extent of `shape` one dimension, in order."""
        chosen = sorted(self.random.sample(range(array.rank), len(shape)))
        subscripts = [self.number(self.random.randint(*bounds))
                      for bounds in array.bounds]
        for axis, (dimension, count) in enumerate(zip(chosen, shape)):
            start, stride = self.progression(array.bounds[dimension], count)
            subscripts[dimension] = spell(axis, start, stride, count)
        return f"{array.name}({', '.join(subscripts)})"

    def section(self, shape):
        def triplet(axis, start, stride, count):
            last = start + stride * (count - 1)
            return f"{self.number(start)}:{last}:{self.number(stride)}"
        return self.reference(self.pick(len(shape)), shape, triplet)

    def element(self, shape):
        """An element that depends on each of the indices i and j."""
        axes = list(zip("ij", shape))
        self.random.shuffle(axes)

        def subscript(axis, start, stride, count):
            return f"{self.number(start)} + ({stride}) * ({axes[axis][0]} - 1)"
        return self.reference(self.pick(len(shape)),
                              [count for _, count in axes], subscript)

    def expression(self, shape, depth=2):
        if depth == 0:
            return self.section(shape)

        def inner(of=shape):
            return self.expression(of, depth - 1)
        dim = self.random.randint(1, len(shape))
        shift = self.number(self.random.randint(-7, 7))
        forms = [
            inner,
            lambda: f"({inner()} - {inner()})",
            lambda: f"({inner()} + 2 * {inner()})",
            lambda: f"merge(1, -2, {inner()} > {inner()})",
            lambda: f"cshift({inner()}, {shift}, {dim})",
            lambda: f"eoshift({inner()}, {shift}, dim={dim})",
            lambda: f"({inner()} - sum({self.section(self.shape())}))",
        ]
        if len(shape) == 1:
            forms.append(lambda: f"sum({inner([3, *shape])}, 1)")
            forms.append(lambda: f"maxloc({inner([*shape, 4])}, 2)")
        else:
            forms.append(lambda: f"transpose({inner(shape[::-1])})")
            forms.append(lambda: f"spread({inner(shape[:1])}, 2, {shape[1]})")
        return self.random.choice(forms)()

    def shape(self):
        return [self.random.choice([0, 1, 2, 3, 4, 5, 5, 6, 6, 6])
                for _ in range(self.random.randint(1, 2))]

    def assignment(self, shape):
        return (f"{self.section(shape)} = "
                f"mod(int({self.expression(shape)}), 50)")

    def element_assignment(self, shape):
        source = f"{self.element(shape)} - {self.element(shape[:1])} + i"
        return f"{self.element(shape)} = mod(int({source}), 50)"

    def condition(self, shape):
        return self.random.choice([f"{self.element(shape)} > 3", "i > 2",
                                   "mod(i, 2) == 0"])

    def copy(self, shape):
        return [f"{self.section(shape)} = {self.section(shape)}"]

    def where(self, shape):
        return [f"where ({self.section(shape)} > 5)", self.assignment(shape),
                "elsewhere", self.copy(shape)[0], "end where"]

    def forall(self, shape):
        header = [f"{index} = 1:{self.number(count)}"
                  for index, count in zip("ij", shape)]
        if self.random.random() < 0.5:
            header.append(self.condition(shape))
        body = [self.element_assignment(shape)
                for _ in range(self.random.randint(1, 2))]
        return [f"forall ({', '.join(header)})", *body, "end forall"]

    def nest(self, shape):
        loops = [f"do {index} = {self.number(count)}, 1, -1"
                 if self.random.random() < 0.2 else f"do {index} = 1, {count}"
                 for index, count in zip("ij", shape)]
        body = self.random.sample([
            self.element_assignment(shape),
            f"if ({self.condition(shape)}) {self.element_assignment(shape)}",
            f"total = total + int({self.element(shape)})"], 2)
        return [*loops[::-1], *body, *["end do"] * len(loops)]

    def vector(self, shape):
        array = self.random.choice(self.arrays[:3])
        indices = f"{array.name}(order + ({array.bounds[0][0]}))"
        other = self.section([LEAST_EXTENT])
        return [" = ".join(self.random.sample([indices, other], 2))]

    def reduction(self, shape):
        name = self.random.choice(["sum", "maxloc", "minloc", "minval"])
        return [f"print *, {name}(int({self.expression(shape, 1)}), "
                f"mask={self.section(shape)} < 20)"]

    def remapping(self, shape):
        array = self.arrays[-2]
        if array is self.replicated:
            return self.copy(shape)
        return [f"!hpf$ redistribute {array.name}({self.formats(array.rank)})"]

    def statement(self):
        return self.random.choice([
            lambda shape: [self.assignment(shape)], self.copy, self.where,
            self.forall, self.nest, self.vector, self.reduction,
            self.remapping])(self.shape())

    def spell(self, num_statements):
        lines = ["program random", "implicit none",
                 f"integer :: i, j, zero, total, order({LEAST_EXTENT})",
                 "!hpf$ distribute order(block)", "!hpf$ template cells(60)",
                 f"!hpf$ distribute cells({self.formats(1)})"]
        for array in self.arrays:
            deferred = ", ".join(":" * array.rank)
            lines.append(
                f"{array.type}, allocatable :: {array.name}({deferred})"
                if array.is_allocatable
                else f"{array.type} :: {array.name}({array.spell_bounds()})")
            if array is not self.replicated:
                lines += self.directives(array)
        if self.arrays[-2] is not self.replicated:
            lines.append(f"!hpf$ dynamic {self.arrays[-2].name}")
        order = self.random.sample(range(LEAST_EXTENT), LEAST_EXTENT)
        lines += ["zero = command_argument_count()", "total = 0",
                  f"order = {order}"]
        for array in self.arrays:
            if array.is_allocatable:
                lines.append(f"allocate({array.name}({array.spell_bounds()}))")
            lines.append(f"{array.name} = reshape([(mod(i * i, 23), i = 1, "
                         f"size({array.name}))], shape({array.name}))")
        for number in range(num_statements):
            statement = self.statement()
            lines += [*statement, *(
                f"print *, {number}, total, {array.name}"
                for array in self.arrays
                if any(line.startswith(array.name) or f") {array.name}" in line
                       for line in statement))]
        lines += ["print *, total", "end program", ""]
        return "\n".join(lines)


if __name__ == "__main__":
    parser = make_parser()
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument("--statements", type=int, default=12)
    args = parser.parse_args()
    args.directory.mkdir(parents=True, exist_ok=True)
    for seed in range(args.seed, args.seed + args.count):
        source = args.directory / f"seed{seed}.f90"
        source.write_text(Program(seed).spell(args.statements))
        compare([source], args.directory, args.mpirun, args.ranks, args.flags)
