"""Runs the examples of a page in the current folder, and compares the output.

A block whose first line is a comment with a file's name is saved as that file.
In a `console` block the lines with `$` run, and the others are their output.
"""

import re
import subprocess
import sys
from pathlib import Path

commands, expected = [], []
for language, text in re.findall(r"^```(\w+)\n(.*?)^```",
                                 Path(sys.argv[1]).read_text(), re.M | re.S):
    if name := re.match(r"(?://|!|#) (\w+\.\w+)\n", text):
        Path(name[1]).write_text(text)
    elif language == "console":
        for line in text.splitlines():
            (commands if line.startswith("$ ") else expected).append(
                line.removeprefix("$ "))
    else:
        assert language == "sh", f"nothing runs this example:\n{text}"

assert commands and expected
output = subprocess.run(["bash", "-ec", "\n".join(commands)], check=True,
                        stdout=subprocess.PIPE, text=True, timeout=300).stdout
assert output.splitlines() == expected, output
