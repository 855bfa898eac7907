"""Runs hpf-opt with random sequences of passes. A pass may refuse a module."""

import argparse
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

STRATEGIES = "auto rtr ibm mines riacs rice lsu cmu osu".split()
UPSTREAM = ("--canonicalize --cse --inline --sccp --symbol-dce --lower-affine "
            "--loop-invariant-code-motion").split()

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, required=True)
parser.add_argument("--orders", type=int, required=True)
parser.add_argument("files", type=Path, nargs="+")
args = parser.parse_args()

rng = random.Random(args.seed)
usage = subprocess.check_output(["hpf-opt", "--help"], text=True)
passes = sorted({*re.findall(r"(?m)^ +(--[a-z-]*hpf[a-z-]*)", usage)})
assert "--hpf-fuse" in passes
statuses = {path: subprocess.run(
    ["hpf-opt", path, "--split-input-file", "--inline", "--canonicalize",
     "--hpf-check-constants"], capture_output=True).returncode
    for path in args.files}
assert {*statuses.values()} <= {0, 1}, statuses
files = [path for path, status in statuses.items() if status == 0]

failures = 0
for _ in range(args.orders):
    choices = [*passes, *UPSTREAM, "--lower-blockcyclic=auto",
               f"--lower-blockcyclic={rng.choice(STRATEGIES)}"]
    command = ["hpf-opt", str(rng.choice(files)), "--split-input-file",
               "-o", "/dev/null", *rng.choices(choices, k=rng.randint(1, 7))]
    result = subprocess.run(command, text=True, stderr=subprocess.PIPE,
                            timeout=300)
    # MLIR's verifier starts its complaints with the op's name, and so do the
    # two refusals.
    invalid = re.search(
        r"error: '[a-z_.]+' op (?!.*(run --one-shot|at the top level)).*"
        r"|.*does not dominate.*", result.stderr)
    if result.returncode not in (0, 1) or invalid:
        failures += 1
        print(shlex.join(command), result.returncode,
              invalid[0] if invalid else "", flush=True)
sys.exit(failures != 0)
