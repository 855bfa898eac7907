"""Writes a program that converts random shardings from and to arrays.

usage: shards.py SEED COUNT

The program is for 12 ranks. Each case is a function, and a table of what each
rank holds, which this script deals out element by element. The program prints
a line for each case and rank.
"""

import math
import random
import sys

import numpy as np

RANKS = 12
GRIDS = [(12,), (5,), (3, 4), (2, 3), (2, 3, 2), (2, 1, 3), (2, 2, 2)]
HALO = -1
UNWRITTEN = -2


def deal(extent, shards):
    """The offsets of shards that get elements in turn, from the last back."""
    sizes = [0] * shards
    for element in range(extent):
        sizes[-1 - element % shards] += 1
    return [0, *np.cumsum(sizes).tolist()]


class Case:
    def __init__(self, number, draw):
        self.number = number
        self.draw = draw
        self.lines = []
        self.grid = draw.choice(GRIDS)
        self.splits = [[] for _ in range(draw.randint(1, 3))]
        for axis in draw.sample(range(len(self.grid)), len(self.grid)):
            if draw.random() < 0.85:
                draw.choice(self.splits).append(axis)
        counts = [math.prod(self.grid[axis] for axis in axes)
                  for axes in self.splits]
        self.shape = [draw.choice([count, 2 * count, draw.randint(0, 13)])
                      for count in counts]
        self.kind = draw.choice(["even", "halo_sizes", "sharded_dims_offsets"])
        self.offsets = list(map(deal, self.shape, counts))
        self.halos = [(0, 0)] * len(counts)
        if self.kind == "sharded_dims_offsets":
            self.offsets = [
                [0, *sorted(draw.choices(range(n + 1), k=count - 1)), n]
                for n, count in zip(self.shape, counts)]
        if self.kind == "halo_sizes":
            self.halos = [(draw.randint(0, 2), draw.randint(0, 2))
                          if axes else (0, 0) for axes in self.splits]
        self.whole = np.arange(math.prod(self.shape)).reshape(self.shape)

    def shard(self, rank):
        place = np.unravel_index(rank % math.prod(self.grid), self.grid)
        box = []
        for axes, offsets in zip(self.splits, self.offsets):
            index = 0
            for axis in axes:
                index = index * self.grid[axis] + place[axis]
            box.append(slice(offsets[index], offsets[index + 1]))
        return np.pad(self.whole[tuple(box)], self.halos, constant_values=HALO)

    def value(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def opaque(self, number, kind):
        """A value that the compiler does not know."""
        constant = self.value(f"arith.constant {number} : i64")
        hidden = self.value(f"call @hide({constant}) : (i64) -> i64")
        if kind == "i64":
            return hidden
        return self.value(f"arith.index_cast {hidden} : i64 to index")

    def sharding(self):
        text = f"on @grid{self.number} split_axes = {self.splits}"
        lists = self.halos if self.kind == "halo_sizes" else self.offsets
        numbers = [self.opaque(number, "i64")
                   if self.draw.random() < 0.2 else str(number)
                   for axes, own in zip(self.splits, lists) if axes
                   for number in own]
        if self.kind != "even" and numbers:
            text += f" {self.kind} = [{', '.join(numbers)}]"
        return text

    def buffer(self, parts):
        """A new memref that holds `parts[rank]`."""
        rank = len(self.shape)
        width = rank + max(part.size for part in parts)
        table = np.zeros((RANKS, width), int)
        for row, part in zip(table, parts):
            row[:rank + part.size] = [*part.shape, *part.ravel()]
        name = f"@table{self.number}_{len(self.lines)}"
        kind = f"memref<{RANKS}x{width}xi32>"
        print(f"memref.global constant {name} : {kind} ="
              f" dense<{table.tolist()}>")
        table = self.value(f"memref.get_global {name} : {kind}")
        table = self.value(f"memref.cast {table} : {kind} to memref<?x?xi32>")
        return self.value(f"call @row{rank}({table})"
                          f" : (memref<?x?xi32>) -> {memref(rank)}")

    def write(self):
        draw, rank = self.draw, len(self.shape)
        grid = list(map(str, self.grid))
        if (math.prod(self.grid) == RANKS and draw.random() < 0.5
                and self.kind != "sharded_dims_offsets"):
            grid[draw.randrange(len(grid))] = "?"
        print(f"shard.grid @grid{self.number}(shape = {'x'.join(grid)})")

        extents = [draw.choice(["?", str(n)]) for n in self.shape]
        formats = draw.choices(["*", "block", "cyclic", "cyclic(2)"], k=rank)
        array = f"!hpf.array<{'x'.join(extents)}xi32, [{', '.join(formats)}]>"
        operands = ", ".join(self.opaque(n, "index")
                             for n, text in zip(self.shape, extents)
                             if text == "?")
        a = self.value(f"hpf.create{operands and f'({operands})'} : {array}")

        parts = [self.shard(each) for each in range(RANKS)]
        blanks = [np.where(part == HALO, HALO, UNWRITTEN) for part in parts]
        inside = math.prod(self.grid)
        given = self.buffer(parts)
        taken = self.buffer(blanks)
        wanted = self.buffer(parts[:inside] + blanks[inside:])
        whole = self.buffer([self.whole] * RANKS)
        gathered = self.buffer([self.whole * 0 + UNWRITTEN] * RANKS)
        sharding, kind = self.sharding(), memref(rank)
        body = "\n".join(self.lines)
        print(f"""func.func @case{self.number}() {{
{body}
hpf.from_shard {given} into {a} {sharding} : {kind}, {array}
hpf.gather {a} into {gathered} : {array}, {kind}
call @compare{rank}({gathered}, {whole}) : ({kind}, {kind}) -> ()
hpf.to_shard {a} into {taken} {sharding} : {array}, {kind}
call @compare{rank}({taken}, {wanted}) : ({kind}, {kind}) -> ()
vector.print str "case {self.number} is right\\n"
return
}}""")


def memref(rank):
    return f"memref<{'?x' * rank}i32>"


def write_helpers(rank):
    """@row copies the calling rank's row of a table; @compare asserts."""
    kind = memref(rank)
    dimensions = range(rank)
    indices = ", ".join(f"%i{d}" for d in dimensions)
    sizes = ", ".join(f"%n{d}" for d in dimensions)
    constants = "\n".join(f"%c{d} = arith.constant {d} : index"
                          for d in range(rank + 1))
    loops = "\n".join(f"scf.for %i{d} = %c0 to %n{d} step %c1 {{"
                      for d in dimensions)
    loads = "\n".join(f"%w{d} = memref.load %table[%me, %c{d}]"
                      " : memref<?x?xi32>\n"
                      f"%n{d} = arith.index_cast %w{d} : i32 to index"
                      for d in dimensions)
    extents = "\n".join(f"%n{d} = memref.dim %left, %c{d} : {kind}"
                        for d in dimensions)
    print(f"""
func.func private @row{rank}(%table: memref<?x?xi32>) -> {kind} {{
{constants}
%me = hpf.rank
{loads}
%row = memref.alloc({sizes}) : {kind}
{loops}
%linear = affine.linearize_index [{indices}] by ({sizes}) : index
%column = arith.addi %linear, %c{rank} : index
%x = memref.load %table[%me, %column] : memref<?x?xi32>
memref.store %x, %row[{indices}] : {kind}
{"}" * rank}
return %row : {kind}
}}
func.func @compare{rank}(%left: {kind}, %right: {kind}) {{
{constants}
{extents}
{loops}
%x = memref.load %left[{indices}] : {kind}
%y = memref.load %right[{indices}] : {kind}
%same = arith.cmpi eq, %x, %y : i32
cf.assert %same, "an element is wrong"
{"}" * rank}
return
}}""")


def main():
    seed, count = map(int, sys.argv[1:])
    draw = random.Random(seed)
    print("func.func @hide(%x: i64) -> i64 { return %x : i64 }")
    for rank in (1, 2, 3):
        write_helpers(rank)
    for number in range(count):
        Case(number, draw).write()
    print("func.func @main() {")
    for number in range(count):
        print(f"call @case{number}() : () -> ()")
    print("return }")


main()
