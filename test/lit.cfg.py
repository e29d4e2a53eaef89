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
if shutil.which("dot"):
    config.available_features.add("graphviz")
if shutil.which("clang-15") and shutil.which("llvm-spirv-15"):
    config.available_features.add("opencl-c")
if "slow" in lit_config.params:
    config.available_features.add("slow")

link_spirnir = (f"-I{config.source_dir}/include -L{config.build_dir}/lib -lspirnir "
                f"-Wl,-rpath,{config.build_dir}/lib")
if config.sanitizers:
    config.available_features.add("sanitizers")
    link_spirnir += f" -fsanitize={config.sanitizers}"
    # Status 1 is a refusal, which `not` would take for success.
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS":
        config.environment[variable] = "abort_on_error=1"

config.substitutions += [
    ("%each-refused", "sh %{src}/test/Inputs/each-refused.sh %s %t"),
    ("%python", shlex.quote(sys.executable)),
    ("%{src}", config.source_dir),
    ("%{build}", config.build_dir),
    ("%{grammar}", config.grammar_dir),
    ("%{libdir}", config.libdir),
    ("%{link-spirnir}", link_spirnir),
    ("%{cmake}", config.cmake),
    ("%{cc}", config.cc),
    ("%{cxx}", config.cxx),
]
