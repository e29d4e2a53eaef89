"""Writes each shader of a file of IR text as STAGE.spv, and validates it."""

import re
import subprocess
import sys

with open(sys.argv[1]) as file:
    shaders = re.findall(r"(?ms)^shader (\w+)(.*?^impl .*?^})", file.read())
assert shaders
for stage, text in shaders:
    with open(f"{stage}.nir", "w") as file:
        file.write(f"shader {stage}{text}")
    subprocess.run(["spirnir-opt", "--emit=spv", "-o", f"{stage}.spv", f"{stage}.nir"], check=True)
    subprocess.run(["spirv-val", "--target-env", "vulkan1.3", f"{stage}.spv"], check=True)
