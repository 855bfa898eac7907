"""Runs seeded random statements, and compares every rank's storage with what
NumPy expects."""

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path
from random import Random

import numpy as np

import compute
import intrinsics
from cases import KINDS
from draw import ARRAY_RANKS, SIZES, Drawer
from harness.arrays import ELEMENT_BYTES
from harness.program import CONSTANT, RUN_TIME, Function, Knowledge, Program
from harness.tools import (STRATEGIES, add_build_option, compile_library,
                           counted)
from oracle import random_elements, split

TRANSPORTS = {
    "shared": {},
    "messages": {"HPF_TRANSPORT": "messages"},
    "phased": {"HPF_TRANSPORT": "phased"},
    "mixed": {"HPF_RANKS_PER_NODE": "2"},
    # Some arrays fit the pool, and others do not.
    "tiny": {"HPF_SHARED_MEMORY": "131072"},
    # Every array lies beyond the last cache.
    "streaming": {"HPF_CACHE_SIZE": "0"},
}

# Kinds of case, and their types of element.
FAMILIES = {
    "assignments": (KINDS, list(ELEMENT_BYTES)),
    "computations": (compute.KINDS, list(compute.DTYPES)),
    "intrinsics": (intrinsics.KINDS, list(intrinsics.DTYPES)),
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add_build_option(parser)
    add = parser.add_argument
    add("--scratch", type=Path, required=True)
    add("--kinds", choices=FAMILIES, default="assignments")
    add("--seed", type=int, default=1)
    add("--scale", type=int, default=1, help="multiplies the number of forms")
    add("--constant", type=int, default=0,
        help="statements in which every parameter is a constant")
    add("--partly-constant", type=int, default=0,
        help="statements in which about half of them are")
    add("--run-time", type=int, default=0, help="forms in which none is")
    add("--draws", type=int, default=1,
        help="statements for each of those forms and each number of ranks")
    add("--sizes", nargs="+", choices=SIZES,
        default=["small", "small", "small", "medium"])
    add("--ranks", nargs="+", type=int, default=[1, 2, 3, 4, 7])
    add("--play", action="store_true", help="play the ranks in one process")
    add("--delay", action="store_true", help="stall ranks at random moments")
    add("--transports", nargs="+", choices=TRANSPORTS, default=["shared"])
    add("--strategies", nargs="+", choices=STRATEGIES, default=["auto"])
    add("--march", nargs="+", default=["native"])
    add("--flag", action="append", default=[], help="another option for hpfc")
    add("--mpirun", default="mpirun")
    add("--host", type=Path, help="an hpf-run-cases of another build")
    add("--only", metavar="CASE", help="run no other case")
    return parser.parse_args()


def draw_cases(options):
    """Yields each case with its name and its number of ranks."""
    kinds, elements = FAMILIES[options.kinds]
    groups = {"constant": options.constant, "partly": options.partly_constant,
              "run-time": options.run_time}
    forms = [(group, number) for group, count in groups.items()
             for number in range(count * options.scale)]
    for position, (group, number) in enumerate(forms, options.seed):
        form = f"{group}.{number}"
        is_reused = group == "run-time"
        has_mapping = not is_reused or number % 3 == 0
        if is_reused:
            instances = product(options.ranks, range(options.draws))
        else:
            instances = [(Random(form).choice(options.ranks), 0)]
        for ranks, instance in instances:
            name = f"{form}.{ranks}.{instance}"
            if options.only not in (None, name):
                continue
            numbers = Random(f"{options.seed} {name}")
            knowledge = {
                "constant": CONSTANT,
                "partly": Knowledge(lambda _: numbers.random() < 0.5),
                "run-time": Knowledge(RUN_TIME.is_constant, has_mapping),
            }[group]
            kind = kinds[position % len(kinds)]
            # `redistribute` states its result's mapping in any case.
            varies = not has_mapping and kind.__name__ != "redistribute"
            draw = Drawer(
                Random(f"{options.seed} {form}"),
                Random(f"{options.seed} {form} {instance % 4 * varies}"),
                numbers, ranks, SIZES[numbers.choice(options.sizes)],
                elements[position % len(elements)],
                ARRAY_RANKS[position % len(ARRAY_RANKS)])
            yield name, ranks, kind(draw, Function(draw.element, knowledge))


class Script:
    """The cases for one number of ranks, as hpf-run-cases reads them."""

    def __init__(self):
        self.cases = []
        self.data = bytearray()

    def store(self, contents):
        offset = len(self.data)
        self.data += contents.tobytes(order="F")
        return f"{offset} {contents.nbytes}"

    def store_parts(self, array, contents, ranks):
        return counted(
            "0 0 0" if part is None or part.size == 0
            else f"{counted(part.shape)} {self.store(part)}"
            for part in split(array, contents, ranks))

    def add(self, name, case, calls, ranks, rng):
        wholes = [random_elements(rng, array.element, array.shape)
                  for array in case.arrays]
        scalars = random_elements(rng, case.function.element, [case.scalars])
        case.prepare(rng, scalars, *wholes)
        before = [self.store_parts(array, whole, ranks)
                  for array, whole in zip(case.arrays, wholes)]
        scalars_before = self.store(scalars)
        case.emulate(scalars, *wholes)
        after = [self.store_parts(case.result or array, whole, ranks)
                 for array, whole in zip(case.arrays, wholes)]
        statement, *creators = calls
        self.cases.append("\n".join([
            f"\n{name} {statement}",
            counted(case.arguments or range(len(case.arrays))),
            f"{int(case.result is not None)}",
            f"{-1 if case.root is None else case.root}",
            f"{scalars_before} {self.store(scalars)}",
            counted(map("{} {} {}".format, creators, before, after))]))


def run(options, ranks, transport, libraries):
    """Returns the output, and whether the host ended well."""
    launcher = [] if options.play else [options.mpirun, "-n", str(ranks)]
    stalls = {"STALL_AT_RANDOM": "1"} if options.delay else {}
    process = subprocess.run(
        [*launcher, options.host or options.build / "bin/hpf-run-cases",
         options.scratch / f"{ranks}.cases", options.scratch / f"{ranks}.data",
         str(ranks if options.play else 0), *libraries],
        env=os.environ | TRANSPORTS[transport] | stalls, text=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT)
    return process.stdout, process.returncode == 0


def report(output, drawn, program):
    """Prints the first complaints, and the smallest case that failed."""
    print(*output.splitlines()[:12], sep="\n")
    failed = set(re.findall(r"case (\S+) ", output)) & drawn.keys()
    if not failed:
        return
    name = min(sorted(failed), key=lambda each: sum(
        array.bytes for array in drawn[each][0].arrays))
    case, calls = drawn[name]
    print(f"{len(failed)} cases fail. --only {name} runs the smallest:")
    print(*case.arrays, sep="\n")
    print(f"{program.functions[calls[0].name]}with the parameters",
          *calls[0].parameters)


def main():
    options = parse_options()
    print(f"seed {options.seed}", flush=True)
    options.scratch.mkdir(parents=True, exist_ok=True)

    program = Program()
    scripts = defaultdict(Script)
    drawn = {}
    for name, ranks, case in draw_cases(options):
        calls = [program.add(case.function),
                 *(program.create(array, RUN_TIME if "run-time" in name
                                  else case.function.knowledge)
                   for array in case.arrays)]
        drawn[name] = case, calls
        rng = np.random.default_rng(list(f"{options.seed} {name}".encode()))
        scripts[ranks].add(name, case, calls, ranks, rng)
    if not drawn:
        sys.exit("error: the options select no case")

    source = options.scratch / "cases.mlir"
    source.write_text(str(program))
    libraries = [compile_library(options.build, source, *each, *options.flag)
                 for each in product(options.strategies, options.march)]

    for ranks, script in sorted(scripts.items()):
        (options.scratch / f"{ranks}.cases").write_text(counted(script.cases))
        data = options.scratch / f"{ranks}.data"
        data.write_bytes(script.data)
        expected = len(script.cases) * len(libraries)
        # A single rank sends nothing.
        for transport in options.transports[:1 if ranks == 1 else None]:
            output, ended_well = run(options, ranks, transport, libraries)
            passed = ended_well and f"ran {expected} cases\n" in output
            print(f"{ranks} ranks, {transport}: {expected} cases",
                  "pass" if passed else "FAIL", flush=True)
            if not passed:
                report(output, drawn, program)
                sys.exit(1)
        data.unlink()


if __name__ == "__main__":
    main()
