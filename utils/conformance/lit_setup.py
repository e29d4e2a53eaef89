"""The lit set-up behind lit.cfg.py. It is a module so that lit's workers can import the format."""

import importlib
import os
import shlex
import sys
from pathlib import Path
from typing import Any

SUFFIXES = (".amber", ".vkscript", ".spvasm", ".table", ".vert", ".tesc", ".tese", ".geom", ".frag",
            ".comp", ".task", ".mesh")
# What tells the Vulkan loader which device to use, which lit would otherwise hide.
DEVICE_VARIABLES = ("VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_LAYER_PATH", "VK_INSTANCE_LAYERS")

ShTest: Any = importlib.import_module("lit.formats").ShTest


class ConformanceTest(ShTest):  # type: ignore[misc]
    """A test with no RUN line is run by %conform, so a script of the CTS needs no edit."""

    def execute(self, test: Any, lit_config: Any) -> Any:
        has_commands = b"RUN:" in Path(test.getSourcePath()).read_bytes()
        preamble = [] if has_commands else ["%conform"]
        return ShTest(preamble_commands=preamble).execute(test, lit_config)


def configure(config: Any) -> None:
    here = Path(__file__).resolve().parent
    config.test_format = ConformanceTest()
    config.suffixes = {*config.suffixes, *SUFFIXES}
    config.excludes = {*config.excludes, "Inputs"}
    command = shlex.join([sys.executable, "-B", str(here / "conform.py")])
    config.substitutions.insert(0, ("%conform", command + ' "%s" "%t"'))
    # Installed, this file is in PREFIX/share/spirnir/lit.
    tools = here.parents[2] / "bin"
    if (tools / "spirnir-run").exists():
        config.environment["PATH"] = os.pathsep.join([str(tools), config.environment["PATH"]])
    for name in DEVICE_VARIABLES:
        if name in os.environ:
            config.environment.setdefault(name, os.environ[name])
