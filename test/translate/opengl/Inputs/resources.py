"""Prints the program resources in a JSON report with a line for each, for FileCheck."""

import json
import sys

for key, value in json.load(sys.stdin)["entry_points"][0]["resources"].items():
    for item in value if isinstance(value, list) else [value]:
        fields = [f"{k}={v}" for k, v in item.items()] if isinstance(item, dict) else [item]
        print(f"{key}:", *fields)
