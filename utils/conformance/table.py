"""Turns a table of instructions and results into one compute shader and its case.

Each row is computed from values in a buffer, from constants, which the passes fold, and where
SPIR-V allows it by OpSpecConstantOp, which the translator folds.
"""

import math
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

SCALARS = {
    "b": "OpTypeBool",
    **{f"{sign}{bits}": f"OpTypeInt {bits} {int(sign == 'i')}"
       for sign in "ui" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"OpTypeFloat {bits}" for bits in (16, 32, 64)},
    "bf16": "OpTypeFloat 16 BFloat16KHR",
    "e4m3": "OpTypeFloat 8 Float8E4M3EXT",
    "e5m2": "OpTypeFloat 8 Float8E5M2EXT",
}
FLOAT_CODES = {"f16": "e", "f32": "f", "f64": "d"}
CAPABILITIES = ("Shader Int8 Int16 Int64 Float16 Float64 StorageBuffer8BitAccess "
                "StorageBuffer16BitAccess").split()
SPEC_CONSTANT_OPS = re.compile(
    r"Op([SUF]Convert|SNegate|Not|IAdd|ISub|IMul|[US]Div|[US]Mod|SRem|Shift.*|Bitwise.*|Logical.*"
    r"|Select|I(Not)?Equal|[US](Less|Greater)Than(Equal)?|QuantizeToF16|VectorShuffle)")
SLOT_BYTES = 8


def is_type(word: str) -> bool:
    return word.split("x")[0] in SCALARS


def bits_of(scalar: str, text: str) -> int:
    """A hexadecimal integer is always the bits themselves."""
    if scalar not in FLOAT_CODES or re.fullmatch("0x[0-9a-f]+", text):
        return int(text, 0)
    value = float.fromhex(text) if "0x" in text else float(text)
    return int.from_bytes(struct.pack("<" + FLOAT_CODES[scalar], value), "little")


@dataclass
class Row:
    line: int
    op: str
    operands: list[str]  # Types, "&" and a type for a pointer that is written to, or literals.
    results: list[str]  # More than one make a struct.
    decorations: list[str]
    tolerance: float
    inputs: list[str]
    outputs: list[str]


def read_rows(number: int, line: str) -> Iterator[Row]:
    signature, *rows = line.split("|")
    (op, *operands), right = (side.split() for side in signature.split("->"))
    decorations = [word[1:].replace(":", " ") for word in right if word.startswith("@")]
    tolerance = sum(float(word[1:]) for word in right if word.startswith("~"))
    for row in rows:
        inputs, outputs = (side.replace(",", " ").split() for side in row.split("->"))
        yield Row(number, op, operands, list(filter(is_type, right)), decorations, tolerance,
                  inputs, outputs)


class Table:
    def __init__(self, text: str) -> None:
        self.header = [f"OpCapability {name}" for name in CAPABILITIES]
        self.modes: list[str] = []
        self.decorations: list[str] = []
        self.declarations: dict[str, str] = {}
        self.locals: list[str] = []
        self.code: list[str] = []
        self.slots: list[tuple[str, str]] = []  # Each scalar of the buffer: its type and its row.
        self.contents: list[dict[str, Any]] = []
        self.expected: list[dict[str, Any]] = []
        self.ids = 0
        # A line that starts with "|" goes on with the instruction above.
        signature = ""
        for number, line in enumerate(text.splitlines(), 1):
            line = line.split(";")[0].strip()
            if line.startswith(("OpCapability", "OpExtension")):
                self.header.append(line)
            elif line.startswith("OpExecutionMode"):
                self.modes.append(line)
            elif line:
                signature = line.split("|")[0] or signature
                for row in read_rows(number, signature + line[line.index("|"):]):
                    self.add(row)

    def declare(self, text: str) -> str:
        return self.declarations.setdefault(text, f"%d{len(self.declarations)}")

    def emit(self, text: str, section: list[str] | None = None) -> str:
        self.ids += 1
        (self.code if section is None else section).append(f"%v{self.ids} = {text}")
        return f"%v{self.ids}"

    def type(self, name: str) -> str:
        """"f32x3" is a vector, and "f32x3x2" a matrix of two such columns."""
        element, _, count = name.rpartition("x")
        if not element:
            return self.declare(SCALARS[name])
        kind = "Matrix" if "x" in element else "Vector"
        return self.declare(f"OpType{kind} {self.type(element)} {count}")

    def constant(self, scalar: str, text: str) -> str:
        bits = bits_of(scalar, text)
        if scalar == "b":
            return self.declare(f"OpConstant{bool(bits)} {self.type('b')}")
        words = [bits, bits >> 32] if scalar.endswith("64") else [bits]
        literal = " ".join(f"!{word & 0xffffffff}" for word in words)
        return self.declare(f"OpConstant {self.type(scalar)} {literal}")

    def slot(self, scalar: str, values: list[dict[str, Any]], text: str, label: str) -> str:
        """Adds a scalar to the buffer and to a list of the case; returns a pointer to it."""
        stored = "u32" if scalar == "b" else scalar
        value = text if text == "nan" else hex(bits_of(stored, text))
        values.append({"offset": len(self.slots) * SLOT_BYTES,
                       stored: [int(text, 0) if value.startswith("-") else value]})
        index = self.constant("u32", str(len(self.slots)))
        self.slots.append((self.type(stored), label))
        pointer = self.declare(f"OpTypePointer StorageBuffer {self.type(stored)}")
        return self.emit(f"OpAccessChain {pointer} %buffer {index}")

    def load(self, scalar: str, text: str) -> str:
        pointer = self.slot(scalar, self.contents, text, "")
        value = self.emit(f"OpLoad {self.slots[-1][0]} {pointer}")
        if scalar == "b":
            return self.emit(f"OpINotEqual {self.type('b')} {value} {self.constant('u32', '0')}")
        return value

    def build(self, name: str, texts: Iterator[str], from_buffer: bool) -> str:
        element, _, count = name.rpartition("x")
        if not element:
            return (self.load if from_buffer else self.constant)(name, next(texts))
        parts = " ".join(self.build(element, texts, from_buffer) for _ in range(int(count)))
        if from_buffer:
            return self.emit(f"OpCompositeConstruct {self.type(name)} {parts}")
        return self.declare(f"OpConstantComposite {self.type(name)} {parts}")

    def split(self, value: str, names: list[str]) -> list[tuple[str, str]]:
        return [(self.emit(f"OpCompositeExtract {self.type(name)} {value} {index}"), name)
                for index, name in enumerate(names)]

    def expect(self, value: str, name: str, texts: Iterator[str], row: Row, form: str) -> None:
        element, _, count = name.rpartition("x")
        if element:
            for part, _ in self.split(value, [element] * int(count)):
                self.expect(part, element, texts, row, form)
            return
        if name == "b":
            one, zero = self.constant("u32", "1"), self.constant("u32", "0")
            value = self.emit(f"OpSelect {self.type('u32')} {value} {one} {zero}")
        text = next(texts)
        label = f"line {row.line}: {row.op} {' '.join(row.inputs)}, {form}"
        self.code.append(f"OpStore {self.slot(name, self.expected, text, label)} {value}")
        if row.tolerance and math.isfinite(float(text)):
            self.expected[-1].update({name: [float(text)], "tolerance": row.tolerance})

    def add(self, row: Row) -> None:
        op = row.op if row.op.startswith("Op") else "OpExtInst"
        name = "" if row.op == op else f"%glsl {row.op}"
        forms: dict[str, Callable[[str, str], str]] = {
            form: lambda result, operands: self.emit(f"{op} {result} {name} {operands}")
            for form in ("from a buffer", "from constants")}
        if SPEC_CONSTANT_OPS.fullmatch(op) and not row.decorations:
            forms["as OpSpecConstantOp"] = lambda result, operands: self.declare(
                f"OpSpecConstantOp {result} {op[2:]} {operands}")
        for form, compute in forms.items():
            self.add_form(row, form, compute)

    def add_form(self, row: Row, form: str, compute: Callable[[str, str], str]) -> None:
        inputs, outputs = iter(row.inputs), iter(row.outputs)
        operands, written = [], []
        for word in row.operands:
            if word.startswith("&"):
                pointer = self.declare(f"OpTypePointer Function {self.type(word[1:])}")
                operands.append(self.emit(f"OpVariable {pointer} Function", self.locals))
                written.append((operands[-1], word[1:]))
            elif is_type(word):
                operands.append(self.build(word, inputs, "buffer" in form))
            else:
                operands.append(word)
        types = " ".join(map(self.type, row.results))
        is_struct = len(row.results) > 1
        value = compute(self.declare(f"OpTypeStruct {types}") if is_struct else types,
                        " ".join(operands))
        self.decorations += [f"OpDecorate {value} {decoration}" for decoration in row.decorations]
        results = self.split(value, row.results) if is_struct else [(value, row.results[0])]
        results += [(self.emit(f"OpLoad {self.type(name)} {at}"), name) for at, name in written]
        for value, name in results:
            self.expect(value, name, outputs, row, form)
        if [*inputs, *outputs]:
            raise ValueError(f"line {row.line}: too many values")

    def assembly(self) -> str:
        return "\n".join([
            *sorted(self.header),
            '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            'OpEntryPoint GLCompute %main "main" %buffer',
            "OpExecutionMode %main LocalSize 1 1 1",
            *self.modes,
            *self.decorations,
            "OpDecorate %block Block",
            "OpDecorate %buffer DescriptorSet 0",
            "OpDecorate %buffer Binding 0",
            *(f"OpMemberDecorate %block {i} Offset {i * SLOT_BYTES}"
              for i in range(len(self.slots))),
            *(f"{result} = {text}" for text, result in self.declarations.items()),
            "%block = OpTypeStruct " + " ".join(member for member, _ in self.slots),
            "%pointer = OpTypePointer StorageBuffer %block",
            "%buffer = OpVariable %pointer StorageBuffer",
            "%void = OpTypeVoid",
            "%function = OpTypeFunction %void",
            "%main = OpFunction %void None %function",
            "%start = OpLabel",
            *self.locals,
            *self.code,
            "OpReturn",
            "OpFunctionEnd",
        ])

    def case(self) -> dict[str, Any]:
        # The filler keeps a result of zero from passing without being stored.
        return {"buffers": [{"binding": 0, "hex": "5a" * SLOT_BYTES * len(self.slots),
                             "parts": self.contents, "expect": self.expected}]}

    def explain(self, errors: str) -> str:
        """Puts the row in place of each buffer offset."""
        return re.sub(r".*binding 0 \+(\d+)",
                      lambda match: self.slots[int(match[1]) // SLOT_BYTES][1], errors)
