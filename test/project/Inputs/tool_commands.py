"""Prints the commands for spirnir and spirnir-opt that stand in the `sh` blocks of the manual."""

import re
import sys
from pathlib import Path

for page in sorted(Path(sys.argv[1]).glob("*.md")):
    for block in re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text(encoding="utf-8")):
        # Such a block needs a compiler for OpenCL C, and has a test of its own.
        if "llvm-spirv" not in block:
            print(*re.findall(r"(?m)^spirnir(?:-opt)? .*", block.replace("\\\n", "")), sep="\n")
