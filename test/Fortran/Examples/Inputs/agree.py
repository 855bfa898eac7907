"""Compiles an example with hpfc, Flang and gfortran, and compares the results
on 1 to 4 ranks. Arguments: the source, and the command that starts ranks."""

import math
import subprocess
import sys


def run(*command):
    return subprocess.run(command, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def agree(left, right):
    """Sums in another order may change the last digit that is printed."""
    if "E" not in right or not right[-1].isdigit():
        return left == right
    mantissa, exponent = right.split("E")
    unit = 10.0 ** (int(exponent) - len(mantissa.split(".")[1]))
    return math.isclose(float(left), float(right), abs_tol=1.5 * unit)


source, *mpirun = sys.argv[1:]
run("hpfc", "-Werror", source, "-o", "parallel")
results = {}
for compiler in "flang", "gfortran":
    subprocess.run(["mkdir", compiler], check=True)
    subprocess.run([compiler, source], cwd=compiler, check=True)
    results[compiler] = run(f"{compiler}/a.out")
for ranks in "1234":
    results[f"{ranks} ranks"] = run(*mpirun, "-n", ranks, "./parallel")

expected = results["flang"].split()
for name, text in results.items():
    words = text.split()
    if not words or len(words) != len(expected) or not all(
            map(agree, words, expected)):
        sys.exit(f"{name} printed\n{text}instead of\n{results['flang']}")
