#!/usr/bin/env python3
"""Prints docs/capabilities.md. Standard input is the output of `spirnir --list-capabilities`."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

INTRODUCTION = """\
# Capabilities and extensions

spirnir translates SPIR-V 1.0 to 1.6 for Vulkan and OpenGL. A module that declares a capability or
an extension that is refused here, or one that is not here at all, gets an error that names it.
`spirnir --list-capabilities` prints the supported names, and `spirnir/Capabilities.h` gives them to
a program. `--capabilities` and `Options::capabilities` narrow them to those of one device.

`utils/grammar/capabilities.py` writes this page from the translator's table and the SPIR-V grammar.

## Extended instruction sets

| Set | Outcome |
|---|---|
| `GLSL.std.450`, `SPV_AMD_gcn_shader`, `SPV_AMD_shader_ballot`, \
`SPV_AMD_shader_explicit_vertex_parameter`, `SPV_AMD_shader_trinary_minmax` | translated |
| `NonSemantic.*`, `DebugInfo`, `OpenCL.DebugInfo.100` | ignored: they change no meaning |
| any other | refused |

## What leaves no trace, and what is limited

| Feature | Outcome |
|---|---|
| `OpAssumeTrueKHR`, `OpExpectKHR` | The hint is dropped |
| `OpPoisonKHR`, `ArithmeticPoisonKHR` | Poison is `undef`; arithmetic stays defined |
| `OpSpecConstantDataKHR` | It can be specialized with at most 8 bytes |
| Long vectors | Arrays of scalars, computed a lane at a time |
| `FPRoundingMode` on a cooperative matrix conversion | Refused |
| Group operations at a scope other than `Subgroup` | Refused, as in Vulkan |
"""


def page(grammar: dict[str, Any], supported: set[str]) -> Iterator[str]:
    def row(name: str, *more: str) -> str:
        outcome = "supported" if name in supported else "refused"
        return "| " + " | ".join([f"`{name}`", outcome, *more]) + " |"

    kinds = {kind["kind"]: kind.get("enumerants", []) for kind in grammar["operand_kinds"]}
    yield INTRODUCTION
    yield "## Capabilities\n\n| Capability | Outcome | Extensions |\n|---|---|---|"
    for entry in sorted(kinds["Capability"], key=lambda entry: int(entry["value"])):
        yield row(entry["enumerant"], ", ".join(entry.get("extensions", [])))

    extensions = {name for name in supported if name.startswith("SPV_")}
    for entries in [grammar["instructions"], *kinds.values()]:
        extensions.update(*(entry.get("extensions", []) for entry in entries))
    yield "\n## Extensions\n\n| Extension | Outcome |\n|---|---|"
    yield from map(row, sorted(extensions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", type=Path, help="spirv/unified1 of the current SPIRV-Headers")
    grammar = json.loads((parser.parse_args().headers / "spirv.core.grammar.json").read_bytes())
    print(*page(grammar, set(sys.stdin.read().split())), sep="\n")


if __name__ == "__main__":
    main()
