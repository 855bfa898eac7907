"""Lists the statements of a trace, and checks that its slices nest."""

import json
import sys
from decimal import Decimal

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file, parse_float=Decimal)["traceEvents"]

for thread in (each for each in events if each["name"] == "thread_name"):
    print(thread["args"]["name"])
    statements, phases = (
        [each for each in events if each.get("cat") == category
         and (each["pid"], each["tid"]) == (thread["pid"], thread["tid"])]
        for category in ("statement", "phase"))
    for slices in statements, phases:
        for first, second in zip(slices, slices[1:]):
            assert 0 <= first["dur"] <= second["ts"] - first["ts"]
    for phase in phases:
        assert any(0 <= phase["ts"] - each["ts"] <= each["dur"] - phase["dur"]
                   for each in statements)
    for each in statements:
        print("{name} {args[bytes]} {args[source]}".format(**each).encode(
            "unicode_escape").decode())
    print("phases:", *sorted({each["name"] for each in phases}))
