"""Writes a kernel and its case from a table of OpenCL.std instructions, with rows as in a `.table`.

usage: opencl-table.py TABLE STEM

A line is `name OPERAND-TYPES -> RESULT-TYPE [~TOLERANCE] | operands -> results | ...`. What is
written through a pointer operand, `&TYPE`, follows the result.
"""

import json
import sys
from pathlib import Path

SLOT = 128


class Kernel:
    def __init__(self):
        self.types = {"%u8": "OpTypeInt 8 0", "%u64": "OpTypeInt 64 0",
                      "%to_u8": "OpTypePointer CrossWorkgroup %u8"}
        self.body, self.parts, self.expect, self.slots = [], [], [], 0

    def type_of(self, name):
        scalar, _, count = name.replace("i", "u").partition("x")
        self.types["%" + scalar] = (f"OpTypeFloat {scalar[1:]}" if scalar[0] == "f"
                                    else f"OpTypeInt {scalar[1:]} 0")
        if count:
            self.types[f"%{scalar}x{count}"] = f"OpTypeVector %{scalar} {count}"
        return "%" + name.replace("i", "u")

    def slot(self, name, words, into, tolerance=None):
        """Gives the pointer to a new place in the buffer, which holds or is to hold the words."""
        scalar, _, count = name.partition("x")
        values = [word if "0x" in word or word[-3:] in ("inf", "nan") else json.loads(word)
                  for word in (words.pop(0) for _ in range(int(count or 1)))]
        number, pointee = self.slots, self.type_of(name)
        self.slots += 1
        into.append({"offset": number * SLOT, scalar: values})
        if tolerance and scalar[0] == "f":
            into[-1]["tolerance"] = tolerance
        self.types[f"%to_{pointee[1:]}"] = f"OpTypePointer CrossWorkgroup {pointee}"
        self.types[f"%offset{number}"] = f"OpConstant %u64 {number * SLOT}"
        self.body += [f"%byte{number} = OpPtrAccessChain %to_u8 %data %offset{number}",
                      f"%slot{number} = OpBitcast %to_{pointee[1:]} %byte{number}"]
        return f"%slot{number}"

    def row(self, name, operands, result, tolerance, row):
        given, expected = (side.split() for side in row.split("->"))
        target = self.slot(result, expected, self.expect, tolerance)
        ids = []
        for operand in operands:
            if operand[0] == "&":
                ids.append(self.slot(operand[1:], expected, self.expect, tolerance))
            else:
                pointer = self.slot(operand, given, self.parts)
                self.body.append(f"{pointer}_value = OpLoad {self.type_of(operand)} {pointer}")
                ids.append(pointer + "_value")
        assert not given and not expected, f"too many numbers in {name}:{row}"
        self.body += [
            f"{target}_value = OpExtInst {self.type_of(result)} %std {name} {' '.join(ids)}",
            f"OpStore {target} {target}_value"]

    def text(self):
        capabilities = "Addresses Kernel Int8 Int16 Int64 Float16 Float64 Vector16".split()
        return "\n".join([
            *(f"OpCapability {name}" for name in capabilities),
            '%std = OpExtInstImport "OpenCL.std"', "OpMemoryModel Physical64 OpenCL",
            'OpEntryPoint Kernel %main "main"',
            *(f"{name} = {definition}" for name, definition in self.types.items()),
            "%void = OpTypeVoid", "%signature = OpTypeFunction %void %to_u8",
            "%main = OpFunction %void None %signature", "%data = OpFunctionParameter %to_u8",
            "%start = OpLabel", *self.body, "OpReturn", "OpFunctionEnd", ""])


def main(table, stem):
    kernel = Kernel()
    for line in Path(table).read_text(encoding="utf-8").splitlines():
        if "|" not in line or line.startswith("RUN"):
            continue
        head, *rows = line.split("|")
        (name, *operands), (result, *tolerance) = (side.split() for side in head.split("->"))
        for row in rows:
            kernel.row(name, operands, result, tolerance and float(tolerance[0][1:]), row)
    Path(stem + ".spvasm").write_text(kernel.text())
    buffer = {"zero": kernel.slots * SLOT, "parts": kernel.parts, "expect": kernel.expect}
    Path(stem + ".json").write_text(json.dumps(
        {"module": Path(stem).name + ".spvasm", "args": [{"buffer": 0}], "buffers": [buffer]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
