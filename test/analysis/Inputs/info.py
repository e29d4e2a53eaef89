"""Prints the shader info in a JSON report with a line for each item, for FileCheck."""

import json
import sys


def show(value):
    if isinstance(value, dict):
        return " ".join(f"{key}={show(field)}" for key, field in value.items())
    return f"[{', '.join(map(show, value))}]" if isinstance(value, list) else str(value)


for key, value in json.load(sys.stdin)["entry_points"][0]["info"].items():
    for item in value if isinstance(value, list) else [value]:
        print(f"{key}: {show(item)}")
