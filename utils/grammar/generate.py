#!/usr/bin/env python3
"""Writes the enums and tables that lib/spirv/Grammar.h and Grammar.cpp include."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from grammar import Entry, Grammar, read_supplemented

Kinds = dict[str, dict[int, Entry]]

# These get needsCapability(), which is false for what any shader may use, and
# likeliestCapability(), the one that modules mostly declare for it.
ENABLED_KINDS = {"Op", "BuiltIn", "Decoration", "Dim", "ExecutionMode", "ExecutionModel",
                 "ImageFormat", "StorageClass"}
EVERY_SHADER_HAS = {0, 1}  # The capabilities Matrix and Shader.


def by_kind(grammar: Grammar) -> Kinds:
    kinds: Kinds = {}
    for (kind, value), entry in sorted(grammar.entries.items(), key=lambda item: item[0]):
        kinds.setdefault(kind, {})[value] = entry
    return kinds


def identifier(kind: str, name: str) -> str:
    if kind == "Op":
        return name.removeprefix("Op")
    return kind + name if name[0].isdigit() else name


def bit_namespaces(kinds: Kinds) -> Iterator[str]:
    for kind, entries in kinds.items():
        yield f"namespace {kind} {{"
        for value, entry in entries.items():
            yield f"inline constexpr uint32_t {identifier(kind, entry.name)} = {value:#x};"
        yield "}"


def enums(kinds: Kinds) -> Iterator[str]:
    def is_for_nv(capability: int) -> bool:
        return kinds["Capability"][capability].name.endswith("NV")

    first_row = 0
    for kind, entries in kinds.items():
        yield f"enum class {kind} : {'uint16_t' if kind == 'Op' else 'uint32_t'} {{"
        for value, entry in entries.items():
            yield f"  {identifier(kind, entry.name)} = {value},"
        yield "};"
        yield f"constexpr RowRange rowsOf({kind}) {{ return {{{first_row}, {len(entries)}}}; }}"
        first_row += len(entries)
        if kind in ENABLED_KINDS:
            yield f"constexpr bool needsCapability({kind} value) {{ switch (value) {{"
            yield from (f"  case {kind}::{identifier(kind, entry.name)}:"
                        for entry in entries.values()
                        if not entry.capabilities or EVERY_SHADER_HAS & set(entry.capabilities))
            yield "    return false; default: return true; } }"
            yield f"constexpr uint32_t likeliestCapability({kind} value) {{ switch (value) {{"
            yield from (f"  case {kind}::{identifier(kind, entry.name)}: "
                        f"return {min(entry.capabilities, key=is_for_nv)};"
                        for entry in entries.values() if entry.capabilities)
            yield "  default: return 0; } }"
    yield f"inline constexpr uint32_t opcodeLimit = {max(kinds['Op']) + 1};"


def tables(kinds: Kinds) -> Iterator[str]:
    """Rows hold offsets into two pools rather than pointers, so that loading relocates nothing."""
    strings: dict[str, int] = {}
    lists: dict[tuple[int, ...], int] = {}
    text = ""
    capabilities: list[int] = []
    yield "constexpr Row rows[] = {"
    for entries in kinds.values():
        for value, entry in entries.items():
            for string in entry.name, entry.extension:
                if string not in strings:
                    strings[string] = len(text)
                    text += string + "\0"
            if entry.capabilities not in lists:
                lists[entry.capabilities] = len(capabilities)
                capabilities += entry.capabilities
            major, minor = map(int, (entry.version or "0.0").split("."))
            yield (f"  {{{value}, {strings[entry.name]}, {strings[entry.extension]}, "
                   f"{major << 16 | minor << 8:#x}, {lists[entry.capabilities]}, "
                   f"{len(entry.capabilities)}}},")
    yield "};"
    yield "constexpr char stringPool[] ="
    yield from (f'  "{string}\\0"' for string in strings)
    yield ";"
    yield "constexpr Capability capabilityPool[] = {"
    yield from (f"  Capability({value})," for value in capabilities)
    yield "};"
    yield "const OpInfo opInfos[opcodeLimit] = {"
    for opcode in range(max(kinds["Op"]) + 1):
        if op := kinds["Op"].get(opcode):
            yield f"  {{{op.min_words - 1}, {op.has_result + op.has_type}, {-op.has_result}}},"
        else:
            yield "  {OpInfo::kUnknown},"
    yield "};"


def write(path: Path, *parts: Iterator[str]) -> None:
    lines = ["// Written by utils/grammar/generate.py.", *(line for part in parts for line in part)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", type=Path, help="spirv/unified1 of SPIRV-Headers")
    parser.add_argument("supplement", type=Path)
    parser.add_argument("output", type=Path, help="the folder to write to")
    args = parser.parse_args()

    grammar = read_supplemented(args.headers, args.supplement)
    kinds = by_kind(grammar)
    bits = {kind: kinds[kind] for kind in kinds if kind in grammar.bit_kinds}
    values = {kind: kinds[kind] for kind in kinds if kind not in grammar.bit_kinds}
    write(args.output / "GrammarEnums.inc", enums(values), bit_namespaces(bits))
    write(args.output / "GrammarTables.inc", tables(values))


if __name__ == "__main__":
    main()
