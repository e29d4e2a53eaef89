"""The SPIR-V grammar as one flat table, read from SPIRV-Headers and from the supplement.

An entry is an opcode, an enumerant or an extended instruction, keyed by its kind and value. Names
change between releases of the headers and values do not, so capabilities are held by value.
"""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

EXTENDED_SETS = {
    "Glsl": "glsl.std.450",
    "AmdGcnShader": "spv-amd-gcn-shader",
    "OpenCl": "opencl.std.100",
    "AmdShaderBallot": "spv-amd-shader-ballot",
    "AmdShaderExplicitVertexParameter": "spv-amd-shader-explicit-vertex-parameter",
    "AmdShaderTrinaryMinmax": "spv-amd-shader-trinary-minmax",
}

Key = tuple[str, int]


@dataclass(frozen=True)
class Entry:
    name: str
    # Any one of these enables the entry. For a capability, all of these come with it.
    capabilities: tuple[int, ...] = ()
    extension: str = ""
    # The first SPIR-V version that has the entry in its core, or "" if none has.
    version: str = ""
    # For an opcode: whether it has a result type and a result, and its least size in words.
    has_type: bool = False
    has_result: bool = False
    min_words: int = 0


@dataclass
class Grammar:
    entries: dict[Key, Entry] = field(default_factory=dict)
    bit_kinds: set[str] = field(default_factory=set)

    def capability_name(self, value: int) -> str:
        return self.entries["Capability", value].name

    def without_fpga(self) -> "Grammar":
        """Drops what only FPGA kernels use. Their capabilities stay, to be refused by name."""
        def keep(kind: str, entry: Entry) -> bool:
            names = [self.capability_name(value) for value in entry.capabilities]
            return kind == "Capability" or not names or not all(n.endswith("ALTERA") for n in names)

        return replace(self, entries={k: e for k, e in self.entries.items() if keep(k[0], e)})


def choose_extension(name: str, extensions: list[str]) -> str:
    """Picks the extension of the entry's own vendor, else the most widely supported."""
    def rank(extension: str) -> tuple[bool, bool, bool]:
        vendor = extension.split("_")[1]
        return not name.endswith(vendor), vendor != "KHR", vendor != "EXT"

    return min(extensions, key=rank, default="")


def read_entry(item: dict[str, Any], capabilities: dict[str, int]) -> Entry:
    name = item.get("opname") or item["enumerant"]
    version = item.get("version", "1.0")
    return Entry(name, tuple(sorted({capabilities[c] for c in item.get("capabilities", [])})),
                 choose_extension(name, item.get("extensions", [])),
                 "" if version == "None" else version)


def read_instruction(item: dict[str, Any], capabilities: dict[str, int]) -> Entry:
    required = [o["kind"] for o in item.get("operands", []) if "quantifier" not in o]
    return replace(read_entry(item, capabilities), has_type="IdResultType" in required,
                   has_result="IdResult" in required, min_words=1 + len(required))


def read_headers(folder: Path) -> Grammar:
    """Reads the grammar files in SPIRV-Headers' spirv/unified1."""
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    kinds = {k["kind"]: k for k in core["operand_kinds"] if "enumerants" in k}
    capabilities = {name: e["value"] for e in kinds["Capability"]["enumerants"]
                    for name in [e["enumerant"], *e.get("aliases", [])]}
    grammar = Grammar(bit_kinds={k for k in kinds if kinds[k]["category"] == "BitEnum"})
    # Old headers list an alias as a second entry, so the first one of a value counts.
    add = grammar.entries.setdefault
    for item in core["instructions"]:
        add(("Op", item["opcode"]), read_instruction(item, capabilities))
    for kind in kinds:
        for item in kinds[kind]["enumerants"]:
            add((kind, int(str(item["value"]), 0)), read_entry(item, capabilities))
    for kind, stem in EXTENDED_SETS.items():
        extended = json.loads((folder / f"extinst.{stem}.grammar.json").read_bytes())
        for item in extended["instructions"]:
            add((kind, item["opcode"]), read_entry(item, capabilities))
    return grammar


def format_row(value: int, entry: Entry) -> str:
    words = [str(value), entry.name]
    if entry.min_words:
        words.append(f"words={entry.min_words}")
    words += ["type"] * entry.has_type + ["result"] * entry.has_result
    if entry.capabilities:
        words.append("needs=" + ",".join(map(str, entry.capabilities)))
    if entry.version:
        words.append(f"core={entry.version}")
    if entry.extension:
        words.append(f"ext={entry.extension}")
    return " ".join(words)


def parse_row(row: str) -> tuple[int, Entry]:
    value, name, *words = row.split()
    fields = {key: text for key, _, text in (word.partition("=") for word in words)}
    needs = tuple(int(c) for c in fields.get("needs", "").split(",") if c)
    return int(value), Entry(name, needs, fields.get("ext", ""), fields.get("core", ""),
                             "type" in fields, "result" in fields, int(fields.get("words", 0)))


def read_supplement(path: Path) -> Grammar:
    grammar = Grammar()
    kind = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind, _, bits = line.strip("[]").partition(" ")
            if bits:
                grammar.bit_kinds.add(kind)
        elif line and not line.startswith("#"):
            value, entry = parse_row(line)
            grammar.entries[kind, value] = entry
    return grammar


def read_supplemented(folder: Path, supplement: Path) -> Grammar:
    """The installed grammar, with the supplement's entries in place of its own."""
    installed, newer = read_headers(folder), read_supplement(supplement)
    return Grammar(installed.entries | newer.entries,
                   installed.bit_kinds | newer.bit_kinds).without_fpga()
