#!/usr/bin/env python3
"""Turns what spirnir-race prints into a table, and if asked a plot."""

import argparse
import math
import statistics
import sys
from collections import defaultdict
from pathlib import Path

# Mesa's figure and spirnir's, for each module.
Pairs = list[tuple[float, float]]

SPEEDS = {
    "translate": "translate",
    "driver": "translate, inline, promote to SSA",
    "performance": "translate and optimize",
    "store": "store to a cache",
    "load": "load from a cache",
}
SIZES = {"memory": "memory for the IR", "bytes": "bytes in a cache"}


def ratios(pairs: Pairs) -> list[float]:
    return sorted(mesa / own for mesa, own in pairs)


def total(pairs: Pairs) -> float:
    own = sum(pair[1] for pair in pairs)
    return sum(pair[0] for pair in pairs) / own if own else math.inf


def table(measures: dict[str, Pairs]) -> str:
    lines = ["| Mesa's over spirnir's | Geometric mean | Total | Worst module |",
             "|---|---|---|---|"]
    for key, label in SPEEDS.items():
        each = ratios(measures[key])
        lines.append(f"| time to {label} | {statistics.geometric_mean(each):.1f} "
                     f"| {total(measures[key]):.1f} | {each[0]:.1f} |")
    lines += [f"| {label} | | {total(measures[key]):.1f} | |" for key, label in SIZES.items()]
    return "\n".join(lines)


def plot(measures: dict[str, Pairs]) -> str:
    """A bar for each geometric mean, with a line over the middle nine tenths of the modules."""
    left, width, top, row = 230, 400, 44, 30
    spreads = {key: (each[len(each) // 20], each[-1 - len(each) // 20])
               for key in SPEEDS for each in [ratios(measures[key])]}
    unit = width / max(1.0, *(high for _, high in spreads.values()))
    bottom = top + row * len(SPEEDS)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + width + 20}" '
             f'height="{bottom + 46}" font-family="sans-serif" font-size="13" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             '<text x="12" y="24" font-weight="bold">Speed, times Mesa\'s, over '
             f'{len(measures["translate"]):,} shaders</text>']
    for index, (key, label) in enumerate(SPEEDS.items()):
        middle = top + row * index + row / 2
        mean = statistics.geometric_mean(ratios(measures[key]))
        low, high = (left + unit * end for end in spreads[key])
        parts += [f'<text x="{left - 8}" y="{middle + 4}" text-anchor="end">{label}</text>',
                  f'<rect x="{left}" y="{middle - 10}" width="{unit * mean:.1f}" height="20" '
                  'fill="#7fb2e5"/>',
                  f'<path d="M{low:.1f} {middle}H{high:.1f}" stroke="#222"/>',
                  f'<text x="{left + 6}" y="{middle + 4}" font-weight="bold">{mean:.1f}</text>']
    parts += [f'<path d="M{left + unit:.1f} {top}V{bottom}" stroke="#b33" stroke-dasharray="3"/>',
              f'<text x="{left + unit:.1f}" y="{bottom + 14}" text-anchor="middle" '
              'fill="#b33">Mesa</text>',
              f'<text x="12" y="{bottom + 36}" font-size="11">A bar is the geometric mean. '
              'A line spans the middle 90% of the shaders.</text>',
              "</svg>\n"]
    return "\n".join(parts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, metavar="OUT.svg")
    arguments = parser.parse_args()
    results: dict[str, Pairs] = defaultdict(list)
    for measure, mesas, ours in map(str.split, sys.stdin):
        results[measure].append((float(mesas), float(ours)))
    if not results.keys() >= SPEEDS.keys() | SIZES.keys():
        sys.exit("error: the measurements are incomplete")
    print(f"{len(results['translate'])} modules\n\n{table(results)}")
    if arguments.plot:
        arguments.plot.write_text(plot(results), encoding="utf-8")
