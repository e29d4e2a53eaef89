"""What a test may use. docs/building.md lists the features and substitutions."""

import os
import shlex
import shutil
import sys

import lit.formats

config.name = "spirnir"
config.test_format = lit.formats.ShTest()
config.suffixes = [".spvasm", ".nir", ".test", ".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

path = [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]

new_spirv_tools = os.environ.get("SPIRNIR_NEW_SPIRV_TOOLS", config.new_spirv_tools)
if new_spirv_tools:
    if not shutil.which("spirv-as", path=os.path.join(new_spirv_tools, "bin")):
        lit_config.fatal(f"SPIRNIR_NEW_SPIRV_TOOLS: {new_spirv_tools} has no bin/spirv-as")
    path.insert(0, os.path.join(new_spirv_tools, "bin"))
    config.available_features.add("new-spirv-tools")
    config.substitutions.append(("%{new-spirv-tools}", new_spirv_tools))

config.environment["PATH"] = os.pathsep.join(path)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

if shutil.which("chromium"):
    config.available_features.add("chromium")
if config.sanitizers:
    config.available_features.add("sanitizers")

config.substitutions += [
    ("%python", shlex.quote(sys.executable)),
    ("%{src}", config.source_dir),
    ("%{build}", config.build_dir),
    ("%{grammar}", config.grammar_dir),
    ("%{cmake}", config.cmake),
    ("%{cc}", config.cc),
    ("%{cxx}", config.cxx),
]
