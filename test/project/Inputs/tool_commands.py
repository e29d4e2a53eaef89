"""Prints the commands for spirnir and spirnir-opt that stand in the `sh` blocks of the manual."""

import re
import sys
from pathlib import Path

for page in sorted(Path(sys.argv[1]).glob("*.md")):
    for block in re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text(encoding="utf-8")):
        # Such a block starts from OpenCL C, and the tests have no compiler for that.
        if "llvm-spirv" not in block:
            print(*re.findall(r"(?m)^spirnir(?:-opt)? .*", block.replace("\\\n", "")), sep="\n")
