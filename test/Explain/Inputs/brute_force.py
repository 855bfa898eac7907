"""Compares reports on random statements with a count of every element.

usage: brute_force.py SEED COUNT
"""

import collections
import itertools
import math
import random
import re
import subprocess
import sys

STRATEGIES = "auto rtr ibm mines riacs rice lsu cmu osu".split()


class Section:
    """A section of a new array, whose triplets follow `axes`."""

    def __init__(self, axes, lengths, ranks):
        self.axes = list(axes)
        dimensions = list(axes)
        if not axes or random.random() < 0.2:
            dimensions.insert(random.randint(0, len(axes)), None)
        self.subscripts, extents, texts = [], [], []
        for axis in dimensions:
            stride = random.choice([1, 1, 2, 5, -1, -3])
            span = 0 if axis is None else (lengths[axis] - 1) * stride
            first = random.randint(0, 4) + max(-span, 0)
            extents.append(first + max(span, 0) + random.randint(1, 3))
            self.subscripts.append((axis, first, stride))
            texts.append(f"{first}" if axis is None
                         else f"{first}:{first + span}:{stride}")
        self.text = f"[{', '.join(texts)}]"
        self.type = (f"!hpf.array<{'x'.join(map(str, extents))}xi32, "
                     f"{self.align(extents, ranks)}>")

    def align(self, extents, ranks):
        """Lays the array into a template of two axes."""
        rows = random.randint(1, min(ranks, 9))
        grid = [rows, random.randint(1, ranks // rows)]
        self.size = math.prod(grid)
        self.template, entries, cells = [], [], []
        kinds = random.sample([*range(len(extents)), "*", "fixed"], 2)
        if random.random() < 0.6 and len(extents) > 1:
            kinds = random.sample(range(len(extents)), 2)
        for kind, processors in zip(kinds, grid):
            block = random.choice([1, 2, 3, 7])
            scale, offset = random.choice([1, 1, 2, -1]), random.randint(0, 9)
            span = 0
            if kind == "*":
                entries.append("*")
            elif kind == "fixed":
                entries.append(f"{offset}")
            else:
                span = (extents[kind] - 1) * abs(scale)
                offset += span if scale < 0 else 0
                entries.append(f"{scale} * d{kind} + {offset}")
            cells.append(offset + span + block * processors)
            self.template.append((kind, scale, offset, block, processors))
        formats = ", ".join(f"cyclic({axis[3]})" for axis in self.template)
        return (f"[{', '.join(entries)}] in #hpf.template<"
                f"{cells[0]}x{cells[1]}, [{formats}] onto {grid}>")

    def holder(self, iteration, reader):
        """The rank that has the copy of an element which `reader` uses."""
        index = [first + (0 if axis is None else iteration[axis] * stride)
                 for axis, first, stride in self.subscripts]
        rank, step = 0, 1
        for kind, scale, offset, block, processors in self.template:
            if kind == "*":
                coordinate = reader // step
            elif kind == "fixed":
                coordinate = offset // block
            else:
                coordinate = (scale * index[kind] + offset) // block
            rank += coordinate % processors * step
            step *= processors
        return rank


def make_statement(ranks):
    """Returns a format, the sections, the loops' lengths, and what is read."""
    lengths = [random.randint(1, 14) for _ in range(3)]
    whole = random.choice([[0], [0, 1]])
    dim = random.choice(whole)
    amount = random.randint(-16, 16)
    length = lengths[dim]

    def shifted(iteration, wraps):
        position = iteration[dim] + amount
        if wraps or 0 <= position < length:
            return {**iteration, dim: position % length}
        return None

    strategy = '{{strategy = "%s"}}' % random.choice(STRATEGIES)
    shift = f"{{a}} = {{b}} dim {dim} by %shift"
    text, axes, read = random.choice([
        (f"section_assign {{a}} = {{b}} {strategy} : {{A}}, {{B}}",
         [whole, whole], dict),
        (f"section_assign {{a}} = {{b}} {strategy} : {{A}}, {{B}}",
         [[], []], dict),
        ("forall {a} : {A} with (%x = {b} along [1, 0] : {B}, "
         "%y = {c} along [1] : {C}) {{ %z = arith.addi %x, %y : i32 "
         "hpf.result %z : i32 }}", [[0, 1], [1, 0], [1]], dict),
        (f"cshift {shift} : {{A}}, {{B}}", [whole, whole],
         lambda iteration: shifted(iteration, True)),
        (f"eoshift {shift} boundary %zero : {{A}}, {{B}}", [whole, whole],
         lambda iteration: shifted(iteration, False)),
        ("spread {a} = {b} dim 0 : {A}, {B}", [[0, 1], [1]], dict),
        ("matmul {a} += {b}, {c} : {A}, {B}, {C}",
         [[0, 1], [0, 2], [2, 1]], dict),
    ])
    sections = [Section(followed, lengths, ranks) for followed in axes]
    fields = {}
    lines = [f"%shift = arith.constant {amount} : index",
             "%zero = arith.constant 0 : i32"]
    for name, section in zip("abc", sections):
        lines.append(f"%{name} = hpf.create : {section.type}")
        fields |= {name: f"%{name}{section.text}", name.upper(): section.type}
    lines += ["hpf." + text.format(**fields), "return"]
    return "\n".join(lines), sections, lengths, read


def count(sections, lengths, read):
    """Returns the load, and for each source a sender-by-receiver matrix."""
    def iterations(axes):
        for values in itertools.product(*(range(lengths[a]) for a in axes)):
            yield dict(zip(axes, values))

    target, *sources = sections
    load = collections.Counter()
    needs = [set() for _ in sources]
    for outer in iterations(target.axes):
        for rank in range(target.size):
            if target.holder(outer, rank) != rank:
                continue
            load[rank] += 1
            for source, needed in zip(sources, needs):
                for inner in iterations(set(source.axes) - set(target.axes)):
                    if (at := read(outer | inner)) is not None:
                        needed.add((rank, tuple(at[a] for a in source.axes)))
    return load, [
        collections.Counter(
            (source.holder(dict(zip(source.axes, at)), rank), rank)
            for rank, at in needed)
        for source, needed in zip(sources, needs)]


def number(text):
    return int(text.replace(",", ""))


def check_traffic(html, matrix, width):
    if not matrix:
        assert "No element is read" in html
        return
    expected = collections.Counter()
    for (sender, receiver), elements in matrix.items():
        expected[sender // width, receiver // width] += elements
    shown = {}
    for sender, row in enumerate(html.split("</table>")[0].split("<tr>")[2:]):
        for receiver, cell in enumerate(row.split("<td")[1:]):
            if found := re.search(r"(?:title=|>)([\d,]+)", cell):
                shown[sender, receiver] = number(found[1])
    assert shown == dict(expected), (shown, expected)

    pairs = [pair for pair in matrix if pair[0] != pair[1]]
    moved = sum(matrix[pair] for pair in pairs)
    needed = sum(matrix.values())
    if moved:
        assert f"<p>{moved:,} of the {needed:,} element" in html
        assert f"between {len(pairs):,} pair" in html
    else:
        assert f"All {needed:,} element" in html


def check_page(ranks, statements):
    program = "\n".join(f"func.func @f{index}() {{\n{statement[0]}\n}}"
                        for index, statement in enumerate(statements))
    page = subprocess.run(
        ["hpfc", "--explain", f"--ranks={ranks}", "-"], input=program,
        stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    for html, (text, *statement) in zip(page.split("<section id=")[1:],
                                        statements, strict=True):
        load, matrices = count(*statement)
        try:
            imbalance = max(load.values()) * ranks / sum(load.values())
            shown = re.search(r"Load imbalance<dd>([\d.]+)", html)[1]
            assert abs(float(shown) - imbalance) < 0.0051, imbalance
            for part, matrix in zip(html.split("<h3>Who sends")[1:], matrices,
                                    strict=True):
                check_traffic(part, matrix, math.ceil(ranks / 32))
        except AssertionError:
            print(f"on {ranks} ranks:\n{text}")
            raise


random.seed(int(sys.argv[1]))
for _ in range(int(sys.argv[2])):
    ranks = random.choice([1, 3, 4, 6, 8, 12, 40])
    check_page(ranks, [make_statement(ranks) for _ in range(25)])
