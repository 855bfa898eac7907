"""usage: random_nests.py SEED COUNT

Prints COUNT random nests that stay within their arrays.
"""

import ast
import random
import sys

import oracle


def subscript(indices, extent):
    index, other = random.choice(indices), random.choice(indices)
    if random.random() < 0.75:
        return index + random.choice(["", "", "", " - 1", " + 1", " - 2"])
    return random.choice([
        f"{extent} + 1 - {index}", f"2 * {index}", f"2 * {index} - 1", "2",
        f"{index} + {other}", f"mod({index}, 3) + 1", "l", f"map[{index}]",
        f"link[{index}, {other}]"])


def element(indices):
    if random.random() < (0.7 if len(indices) > 1 else 0.15):
        rows, columns = indices[-1:], indices[:-1] or indices
        if random.random() < 0.3:
            rows, columns = columns, rows
        return (f"{random.choice('uv')}"
                f"[{subscript(rows, 'm')}, {subscript(columns, 'm')}]")
    return f"{random.choice('aaabbccr')}[{subscript(indices, 'n')}]"


def operand(indices):
    if random.random() < 0.8:
        return element(indices)
    return random.choice(["s", "t", "l", "2", random.choice(indices)])


def expression(indices):
    form = random.choice(["{}", "{}", "{} + {}", "{} - {}", "2 * {} - {}",
                          "max({}, {})", "{} + {} - {}", "square({})"])
    return form.format(*(operand(indices) for _ in range(3)))


def condition(indices):
    index = random.choice(indices)
    return random.choice([
        f"{element(indices)} > 0", f"{element(indices)} < {operand(indices)}",
        f"{index} > 2", f"{index} < m", f"{index} != {indices[0]}",
        f"mod({index}, 2) == 0", f"{index} == 4", "m > 3", "m < 3"])


def indent(lines):
    return ["    " + line for line in lines]


def statement(indices):
    value, other = expression(indices), element(indices)
    scalar, target = random.choice("st"), element(indices)
    kind = random.random()
    if kind < 0.5:
        return [f"{target} = {value}"]
    if kind < 0.62:
        lines = [f"if {condition(indices)}:", *indent(block(indices))]
        if random.random() < 0.4:
            lines += ["else:", *indent(block(indices))]
        return lines
    return random.choice([
        [f"{target} = {target} + {value}"],
        [f"{target} = min({target}, {value})"],
        [f"{scalar} = {scalar} + {value} - {other}"],
        [f"{scalar} = max({scalar}, {value})"],
        [f"{scalar} = {value}"],
        [f"{scalar} = {value}", f"{target} = {scalar} + {other}"],
        [f"temp = {target}", f"{target} = {other}", f"{other} = temp"],
        ["l = l + 1"],
        [f"if {other} {random.choice(['<', '>', '>='])} {scalar}:",
         f"    {scalar} = {other}", f"    l = {random.choice(indices)}"]])


def block(indices):
    return [line for _ in range(random.choice([1, 1, 2, 3]))
            for line in statement(indices)]


def loop(outer, depth):
    last = "n" if depth == 1 and not outer and random.random() < 0.7 else "m"
    ranges = [f"1, {last}", f"3, {last} - 1", f"3, {last} - 1", "3, 8",
              f"{last} - 1, 3, -1", f"3, {last} - 1, 2", "8, 3, -3", "m, 4"]
    if outer:
        index = random.choice(outer)
        ranges += [f"3, {index}", f"{index} + 1, m - 1",
                   f"3 + mod({index} + l, 2), m - 1, 2",
                   f"{index} - 1, {index} + 1",
                   f"next[{index}], next[{index} + 1] - 1"]
    indices = [*outer, "ijk"[len(outer)]]
    body = block(indices)
    if depth > 1:
        inner = loop(indices, depth - 1)
        body = random.choice([inner, inner, body + inner, inner + body,
                              ["s = 0", *inner, f"{element(indices)} = s"]])
    return [f"for {indices[-1]} in do({random.choice(ranges)}):",
            *indent(body)]


def nest(name):
    depth = random.choice([1, 1, 1, 2, 2, 2, 3])
    while True:
        lines = loop([], depth)
        text = "\n".join([f"def {name}():", *indent(lines)])
        try:
            oracle.run(ast.parse(text).body[0])
        except (KeyError, OverflowError):
            continue
        if len(lines) <= 12:
            return text


if __name__ == "__main__":
    seed, count = map(int, sys.argv[1:])
    random.seed(seed)
    for number in range(count):
        print(nest(f"nest_{seed}_{number}"), end="\n\n")
