"""Draws stencil programs from a seed, and the checksums that NumPy gives.

Each program is a function of three arrays of unknown mapping, which @main
calls with many extents, mappings and numbers of steps. It writes PREFIX.mlir
and PREFIX.expected.
"""

import argparse
import itertools
import random
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

ARRAYS = 3
MULTIPLIER = 0x2545F4914F6CDD1D


def array_type(rank, mapping=""):
    return f"!hpf.array<{'?x' * rank}f64{mapping}>"


class Writer:
    def __init__(self):
        self.lines = []
        self.names = itertools.count()

    def add(self, line):
        self.lines.append(line)

    def define(self, text):
        name = f"%v{next(self.names)}"
        self.add(f"{name} = {text}")
        return name

    def index(self, number):
        return self.define(f"arith.constant {number} : index")

    def real(self, number):
        return self.define(f"arith.constant {number:.17e} : f64")

    def to_real(self, index):
        integer = self.define(f"arith.index_cast {index} : index to i64")
        return self.define(f"arith.sitofp {integer} : i64 to f64")


@dataclass
class Span:
    """From `start` to `margin` before the end; `start` alone if no stride."""

    start: int
    margin: int
    stride: int

    def select(self, extent, offset=0):
        indices = range(self.start + offset, extent - self.margin + offset,
                        self.stride or extent)
        return np.array(indices, dtype=int)

    def write(self, out, dimension, offset=0):
        if not self.stride:
            return str(self.start + offset)
        back = out.index(self.margin + 1 - offset)
        last = out.define(f"arith.subi %n{dimension}, {back} : index")
        return f"{self.start + offset}:{last}:{self.stride}"


@dataclass
class Statement:
    """`form` is forall, copy, temporary, or periodic, where offsets wrap."""

    form: str
    target: int
    spans: list
    # Each is an array, its offsets and its weight.
    inputs: list
    mask: str = ""
    uses_position: bool = False
    colour: int = 0

    def run(self, arrays, step):
        shape = arrays[0].shape

        def section(offsets):
            return np.ix_(*map(Span.select, self.spans, shape, offsets))

        home = section([0] * len(shape))
        old = arrays[self.target][home]
        if old.size == 0:
            return
        if self.form == "periodic":
            values = [np.roll(arrays[array], [-o for o in offsets],
                              range(len(shape)))
                      for array, offsets, _ in self.inputs]
        else:
            values = [arrays[array][section(offsets)]
                      for array, offsets, _ in self.inputs]
        if self.form == "copy":
            arrays[self.target][home] = values[0]
            return
        total = np.indices(old.shape).sum(axis=0) + step + self.colour
        result = total * 0.125 if self.uses_position else 0.5
        for value, (_, _, weight) in zip(values, self.inputs):
            result = result + value * weight
        mask = {"": True, "parity": total % 2 == 0, "third": total % 3 == 0,
                "value": values[0] > result}[self.mask]
        arrays[self.target][home] = np.where(mask, result, old)

    def write(self, out):
        rank = len(self.spans)
        kind = array_type(rank)
        temporary_kind = array_type(rank, f", [{', '.join(['block'] * rank)}]")
        temporaries = []

        def subscripts(offsets):
            return "[" + ", ".join(
                span.write(out, dimension, offset) for dimension,
                (span, offset) in enumerate(zip(self.spans, offsets))) + "]"

        def create():
            extents = ", ".join(f"%n{number}" for number in range(rank))
            temporaries.append(
                out.define(f"hpf.create({extents}) : {temporary_kind}"))
            return temporaries[-1]

        home = subscripts([0] * rank)
        sections = []
        for array, offsets, _ in self.inputs:
            name, own = f"%a{array}", kind
            if self.form != "periodic":
                sections.append(f"{name}{subscripts(offsets)} : {own}")
                continue
            for dimension in np.flatnonzero(offsets):
                shifted = create()
                out.add(f"hpf.cshift {shifted}{home} = {name}{home} dim "
                        f"{dimension} by {out.index(offsets[dimension])} : "
                        f"{temporary_kind}, {own}")
                name, own = shifted, temporary_kind
            sections.append(f"{name}{home} : {own}")

        target = f"%a{self.target}{home}"
        if self.form == "copy":
            source = sections[0].removesuffix(f" : {kind}")
            out.add(f"hpf.section_assign {target} = {source} : {kind}, {kind}")
        elif self.form == "temporary":
            held = create() + home
            self.write_forall(out, f"{held} : {temporary_kind}", sections)
            out.add(f"hpf.section_assign {target} = {held} : {kind}, "
                    f"{temporary_kind}")
        else:
            self.write_forall(out, f"{target} : {kind}", sections)
        for temporary in temporaries:
            out.add(f"hpf.free {temporary} : {temporary_kind}")

    def write_forall(self, out, target, sections):
        iterations = [f"%i{number}" for number, span in enumerate(self.spans)
                      if span.stride]
        total = out.define(f"arith.addi %step, {out.index(self.colour)} "
                           ": index")
        inputs = ", ".join(f"%x{number} = {section}"
                           for number, section in enumerate(sections))
        out.add(f"hpf.forall {target} at ({', '.join(iterations)}) "
                f"with ({inputs}) {{")
        for iteration in iterations:
            total = out.define(f"arith.addi {total}, {iteration} : index")
        result = out.real(0.5)
        if self.uses_position:
            result = out.define(
                f"arith.mulf {out.to_real(total)}, {out.real(0.125)} : f64")
        for number, (_, _, weight) in enumerate(self.inputs):
            term = out.define(f"arith.mulf %x{number}, {out.real(weight)} "
                              ": f64")
            result = out.define(f"arith.addf {result}, {term} : f64")
        condition = ""
        if self.mask == "value":
            condition = " if " + out.define(
                f"arith.cmpf ogt, %x0, {result} : f64")
        elif self.mask:
            modulus = out.index(2 if self.mask == "parity" else 3)
            rest = out.define(f"arith.remsi {total}, {modulus} : index")
            condition = " if " + out.define(
                f"arith.cmpi eq, {rest}, {out.index(0)} : index")
        out.add(f"hpf.result {result}{condition} : f64")
        out.add("}")


def draw_statement(draw, rank, is_periodic):
    form = draw.choice(["forall"] * 4 + ["copy", "temporary"]
                       + ["periodic"] * 6 * is_periodic)
    target = draw.randrange(ARRAYS)
    mask = ("" if form in ("copy", "temporary")
            else draw.choice(["", "", "", "parity", "parity", "third",
                              "value"]))
    reach = draw.choice([1, 1, 1, 2, 3])

    def draw_offsets():
        offsets = [draw.randint(-reach, reach) for _ in range(rank)]
        if draw.random() < 0.6:
            kept = draw.randrange(rank)
            offsets = [o * (d == kept) for d, o in enumerate(offsets)]
        return offsets

    inputs = [(draw.choice([target, *range(ARRAYS)]), draw_offsets(),
               draw.uniform(-0.5, 0.5))
              for _ in range(1 if form == "copy" else draw.randint(1, 4))]
    spans = []
    for dimension in range(rank):
        offsets = [0] + [offsets[dimension] for _, offsets, _ in inputs]
        stride = draw.choice([1] * 6 + [2, 2, 3] + [0] * (dimension > 0))
        spans.append(Span(0, 0, 1) if form == "periodic" else
                     Span(draw.randint(0, 1) - min(offsets),
                          draw.randint(0, 1) + max(offsets), stride))
    return Statement(form, target, spans, inputs, mask, draw.random() < 0.3,
                     draw.randint(0, 1))


@dataclass
class Program:
    rank: int
    statements: list
    # Which array takes the place of each after a step.
    rotation: list = field(default_factory=lambda: list(range(ARRAYS)))
    # The array of which steps set an element: "always" to the step, by a
    # "copy" of its neighbour, or in "odd" steps, which rules out tiling.
    poked: int = 0
    poke: str = ""

    def run(self, arrays, steps):
        for step in range(steps):
            for statement in self.statements:
                statement.run(arrays, step)
            array = arrays[self.poked]
            if self.poke == "copy":
                array[(3,) * self.rank] = array[(4,) * self.rank]
            elif self.poke == "always" or (self.poke == "odd" and step % 2):
                array[(3,) * self.rank] = step
            arrays = [arrays[number] for number in self.rotation]
        return arrays

    def write_poke(self, out, kind):
        array = f"%a{self.poked}"
        value = (out.define(f"hpf.get {array}{[4] * self.rank} : {kind}")
                 if self.poke == "copy" else out.to_real("%step"))
        line = f"hpf.set {array}{[3] * self.rank} = {value} : {kind}"
        if self.poke == "odd":
            is_odd = out.define("arith.index_cast %step : index to i1")
            line = f"scf.if {is_odd} {{ {line} }}"
        out.add(line)

    def write(self, out, number):
        kind = array_type(self.rank)
        kinds = ", ".join([kind] * ARRAYS)
        out.add(f"func.func @program{number}(%steps: index, "
                + ", ".join(f"%b{n}: {kind}" for n in range(ARRAYS)) + ") {")
        for dimension in range(self.rank):
            out.add(f"%n{dimension} = hpf.extent %b0, {dimension} : {kind}")
        carried = ", ".join(f"%a{n} = %b{n}" for n in range(ARRAYS))
        out.add(f"%r:{ARRAYS} = scf.for %step = {out.index(0)} to %steps step "
                f"{out.index(1)} iter_args({carried}) -> ({kinds}) {{")
        for statement in self.statements:
            statement.write(out)
        if self.poke:
            self.write_poke(out, kind)
        out.add(f"scf.yield {', '.join(f'%a{n}' for n in self.rotation)} : "
                f"{kinds}")
        out.add("}")
        for n in range(ARRAYS):
            out.add(f"call @print{self.rank}(%r#{n}) : ({kind}) -> ()")
        out.add("return\n}")


def draw_program(draw, rank):
    is_periodic = draw.random() < 0.35
    program = Program(rank, [draw_statement(draw, rank, is_periodic)
                             for _ in range(draw.randint(1, 4))])
    if draw.random() < 0.5:
        draw.shuffle(program.rotation)
    program.poked = draw.randrange(ARRAYS)
    program.poke = draw.choice(["", "", "", "always", "copy", "odd", "odd"])
    return program


def write_helpers(out, rank):
    """@fill sets an array by its indices, and @print prints its checksum."""
    kind = array_type(rank)
    whole = f"memref<{'?x' * rank}f64>"
    extents = [f"%n{dimension}" for dimension in range(rank)]

    def begin(name, more=""):
        out.add(f"func.func @{name}{rank}(%a: {kind}{more}) {{")
        for dimension, extent in enumerate(extents):
            out.add(f"{extent} = hpf.extent %a, {dimension} : {kind}")
        out.add(f"%m = memref.alloc({', '.join(extents)}) : {whole}")
        flat = out.define(
            f"memref.collapse_shape %m [{list(range(rank))}] : {whole} into "
            "memref<?xf64>") if rank > 1 else "%m"
        out.add(f"%size = memref.dim {flat}, {out.index(0)} : memref<?xf64>")
        return flat, f"%p = {out.index(0)} to %size step {out.index(1)}"

    flat, loop = begin("fill", ", %seed: index")
    out.add(f"scf.for {loop} {{")
    square = out.define("arith.muli %p, %p : index")
    total = out.define(f"arith.addi {square}, %seed : index")
    rest = out.define(f"arith.remui {total}, {out.index(101)} : index")
    out.add(f"memref.store {out.to_real(rest)}, {flat}[%p] : memref<?xf64>")
    out.add("}")
    out.add(f"hpf.scatter %m into %a : {whole}, {kind}")
    out.add(f"memref.dealloc %m : {whole}\nreturn\n}}")

    flat, loop = begin("print")
    out.add(f"hpf.gather %a into %m : {kind}, {whole}")
    out.add(f"""%zero = arith.constant 0 : i64
%multiplier = arith.constant {MULTIPLIER} : i64
%sum = scf.for {loop} iter_args(%old = %zero) -> i64 {{
  %element = memref.load {flat}[%p] : memref<?xf64>
  %bits = arith.bitcast %element : f64 to i64
  %scaled = arith.muli %old, %multiplier : i64
  %new = arith.addi %scaled, %bits : i64
  scf.yield %new : i64
}}
%rank = hpf.rank""")
    out.add(f"%prints = arith.cmpi eq, %rank, {out.index(0)} : index")
    out.add("scf.if %prints {\nvector.print %sum : i64\n}")
    out.add(f"memref.dealloc %m : {whole}\nreturn\n}}")


def checksum(array):
    bits = array.ravel().view(np.uint64)
    powers = np.cumprod(np.full(bits.size, MULTIPLIER, np.uint64))
    total = (bits[-2::-1] * powers[:-1]).sum(keepdims=True) + bits[-1:]
    return total.view(np.int64)[0]


class Creators:
    """One function for each kind of mapping, which creates and fills."""

    def __init__(self, out):
        self.out = out
        self.known = {}

    def get(self, formats):
        """Its arguments are the extents, the offsets in the template, its
        extents, the block sizes, and a seed."""
        if formats in self.known:
            return self.known[formats]
        out, rank = self.out, len(formats)
        name = self.known[formats] = f"@create{len(self.known)}"
        count = 3 * rank + formats.count("cyclic(?)")
        kind = array_type(rank, ", [" + ", ".join(
            f"d{dimension} + ?" for dimension in range(rank)) + "] in "
            f"#hpf.template<{'x'.join('?' * rank)}, [{', '.join(formats)}]>")
        numbers = [f"%p{number}" for number in range(count)]
        out.add(f"func.func private {name}("
                + "".join(f"{number}: index, " for number in numbers)
                + f"%seed: index) -> {array_type(rank)} "
                "attributes {no_inline} {")
        out.add(f"%a = hpf.create({', '.join(numbers)}) : {kind}")
        out.add(f"%any = hpf.cast %a : {kind} to {array_type(rank)}")
        out.add(f"call @fill{rank}(%any, %seed) : ({array_type(rank)}, index) "
                "-> ()")
        out.add(f"return %any : {array_type(rank)}\n}}")
        return name


def draw_run(draw, number, program, main, creators):
    rank = program.rank
    kind = array_type(rank)
    longest = {1: 700, 2: 90, 3: 30}[rank]
    shape = [draw.randint(8, draw.choice([12, longest])) for _ in range(rank)]
    steps = draw.choice([0, 1, 2, 5, 9, 14, 23])

    def draw_mapping():
        formats = tuple(draw.choice(["*", "block", "block", "cyclic(?)"])
                        for _ in range(rank))
        return formats, [draw.choice([1, 2, 3, 5, 16, 40])
                         for _ in range(formats.count("cyclic(?)"))]

    mapping = draw_mapping()
    slack = draw.choice([0, 0, 0, 3])
    names, arrays = [], []
    for seed in range(ARRAYS):
        if seed > 0 and draw.random() < 0.05:
            names.append(names[0])
            arrays.append(arrays[0])
            continue
        formats, sizes = draw_mapping() if draw.random() < 0.03 else mapping
        numbers = [*shape, *(draw.randint(0, slack) for _ in shape),
                   *(extent + slack for extent in shape), *sizes, seed]
        names.append(main.define(
            f"call {creators.get(formats)}("
            f"{', '.join(map(main.index, numbers))}) : "
            f"({', '.join(['index'] * len(numbers))}) -> {kind}"))
        positions = np.arange(np.prod(shape)).reshape(shape)
        arrays.append(((positions ** 2 + seed) % 101).astype(float))

    main.add(f"call @program{number}({main.index(steps)}, {', '.join(names)}) "
             f": (index, {', '.join([kind] * ARRAYS)}) -> () "
             f"// {shape}, {mapping}")
    for name in dict.fromkeys(names):
        main.add(f"hpf.free {name} : {kind}")
    return map(checksum, program.run(arrays, steps))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=15)
    parser.add_argument("--runs", type=int, default=24)
    options = parser.parse_args()

    draw = random.Random(options.seed)
    out, body = Writer(), Writer()
    creators = Creators(out)
    expected = []
    for rank in (1, 2, 3):
        write_helpers(out, rank)
    for number in range(options.programs):
        program = draw_program(draw, number % 3 + 1)
        program.write(out, number)
        for _ in range(options.runs):
            expected += draw_run(draw, number, program, body, creators)

    Path(f"{options.prefix}.mlir").write_text("\n".join(
        [*out.lines, "func.func @main() {", *body.lines, "return\n}\n"]))
    Path(f"{options.prefix}.expected").write_text(
        "".join(f"{value}\n" for value in expected))


if __name__ == "__main__":
    main()
