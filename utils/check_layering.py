#!/usr/bin/env python3
"""Checks that each folder of lib/ includes only what lies below it; static libraries do not.

Inside a library, no includes go round in a circle: neither among folders that stand side by side,
nor among units. A unit is a .cpp file with the header of its name.
"""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each folder may use directly. It may also use whatever those use.
USES: dict[str, list[str]] = {
    "support": [],
    "ir": ["support"],
    "spirv": ["support"],
    "analysis": ["ir"],
    "verify": ["analysis"],
    "edit": ["analysis"],
    "target": ["ir"],
    "simplify": ["edit", "target"],
    "translate": ["spirv", "verify", "edit"],
    "text": ["verify"],
    "binary": ["verify"],
    "passes": ["verify", "simplify"],
    "emit": ["ir", "spirv", "passes"],
    "interpret": ["analysis"],
    "graphics": ["interpret"],
    "report": ["ir", "text", "passes"],
    "capi": ["translate", "text", "binary", "passes", "emit", "report"],
}

# The public headers that a folder above lib/ir implements.
PUBLIC_HEADERS = {
    "spirnir/Passes.h": "passes",
    "spirnir/Analysis.h": "analysis",
    "spirnir/RegionCloner.h": "edit",
    "spirnir/Divergence.h": "analysis",
    "spirnir/Target.h": "target",
    "spirnir/Link.h": "passes",
    "spirnir/ShaderInfo.h": "analysis",
    "spirnir/Resources.h": "analysis",
    "spirnir/Translate.h": "translate",
    "spirnir/Capabilities.h": "translate",
    "spirnir/Binary.h": "binary",
    "spirnir/Text.h": "text",
    "spirnir/Report.h": "report",
    "spirnir/Emit.h": "emit",
    "spirnir/spirnir.h": "capi",
}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def reach(folder: str) -> set[str]:
    return {folder}.union(*map(reach, USES[folder]))


def includes(folder: Path) -> Iterator[tuple[str, str]]:
    """Yields the place and the header of each #include in and below the folder."""
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".h", ".cpp", ".def", ".inc")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if match := INCLUDE.match(line):
                yield f"{path}:{number}", match[1]


def circles(lib: Path) -> Iterator[str]:
    # For the units, and for the folders inside each folder: which includes which, and where.
    graphs: dict[Path | None, dict[Path, dict[Path, str]]] = {}

    def link(among: Path | None, user: Path, used: Path, place: str) -> None:
        if user != used:
            graphs.setdefault(among, {}).setdefault(user, {}).setdefault(used, place)

    for place, header in includes(lib):
        user, used = Path(place.rpartition(":")[0]).relative_to(lib), Path(header)
        if (lib / used).with_suffix(".cpp").exists():
            link(None, user.with_suffix(""), used.with_suffix(""), place)
        for one, other in zip(user.parents[-2::-1], used.parents[-2::-1]):
            if one.parent == other.parent != Path():
                link(one.parent, one, other, place)
    for graph in graphs.values():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            for user, used in zip(circle, circle[1:]):
                yield f"{graph[user][used]}: {user} includes {used}, in a circle"


def faults(root: Path) -> Iterator[str]:
    for place, header in includes(root / "include"):
        if "." in header and not header.startswith("spirnir/") and not header.startswith("std"):
            yield f"{place}: a public header includes {header}"
    for folder in sorted(path for path in (root / "lib").iterdir() if path.is_dir()):
        if folder.name not in USES:
            yield f"{folder}: not among the layers"
            continue
        forbidden = USES.keys() - reach(folder.name) | {"..", "spirv-tools", "vulkan"}
        for place, header in includes(folder):
            if PUBLIC_HEADERS.get(header, header.split("/")[0]) in forbidden:
                yield f"{place}: lib/{folder.name} may not include {header}"
    yield from circles(root / "lib")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the project's top folder")
    found = list(faults(parser.parse_args().root))
    print(*found, sep="\n")
    sys.exit(1 if found else 0)
