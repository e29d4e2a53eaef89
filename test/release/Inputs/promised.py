"""Fails unless standard input holds all that a released file does.

Each line of a list must start a line of the input. Each key of a JSON report must have its value.
"""

import json
import sys
from pathlib import Path


def lost_values(old, new, path):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from lost_values(old[key], new.get(key, "absent"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from lost_values(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path}: {old} became {new}"


released = Path(sys.argv[1])
if released.suffix == ".json":
    lost = list(lost_values(json.loads(released.read_text()), json.load(sys.stdin), ""))
else:
    lines = [line + " " for line in sys.stdin.read().splitlines()]
    lost = [old for old in released.read_text().splitlines()
            if not any(line.startswith(old + " ") for line in lines)]
sys.exit("\n".join(["no longer there:", *lost]) if lost else 0)
