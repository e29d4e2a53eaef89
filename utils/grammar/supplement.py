#!/usr/bin/env python3
"""Writes the supplement, or checks it, given old and current SPIRV-Headers."""

import argparse
import sys
from itertools import groupby
from pathlib import Path

from grammar import Grammar, format_row, read_headers, read_supplemented

PREAMBLE = """\
# What the current SPIR-V grammar adds to that of SPIRV-Headers 1.3.239, or changes in it.
# These rows replace the installed ones. utils/grammar/supplement.py writes this file.
#
# VALUE NAME [words=LEAST] [type] [result] [needs=CAPABILITY,...] [core=VERSION] [ext=EXTENSION]
"""


def difference(old: Grammar, current: Grammar) -> str:
    keys = sorted(k for k, entry in current.entries.items() if old.entries.get(k) != entry)
    lines = [PREAMBLE.rstrip()]
    for kind, group in groupby(keys, lambda key: key[0]):
        lines += ["", f"[{kind} bits]" if kind in current.bit_kinds else f"[{kind}]"]
        lines += [format_row(key[1], current.entries[key]) for key in group]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("supplement", type=Path)
    parser.add_argument("old", type=Path, help="spirv/unified1 of the oldest headers supported")
    parser.add_argument("current", type=Path, help="spirv/unified1 of the current headers")
    args = parser.parse_args()

    current = read_headers(args.current).without_fpga()
    if args.action == "write":
        args.supplement.write_text(difference(read_headers(args.old), current), encoding="utf-8")
        return 0
    ours = read_supplemented(args.old, args.supplement)
    faults = [key for key in sorted(ours.entries.keys() | current.entries.keys())
              if ours.entries.get(key) != current.entries.get(key)]
    for key in faults:
        print(f"{key[0]} {key[1]}: we have {ours.entries.get(key)}, "
              f"the grammar has {current.entries.get(key)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
