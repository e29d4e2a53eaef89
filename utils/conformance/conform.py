#!/usr/bin/env python3
"""Runs one conformance test: as translated, after each pipeline, and after SPIR-V out.

A test is a shader in GLSL or SPIR-V assembly whose comments hold its case after "CASE:", a table
of instructions and their results, or an Amber script. docs/conformance.md describes them.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from table import Table

# Any byte but 0 makes a result that depends on an undefined value stand out.
UNDEFINED = "--undefined=205"
LOWERINGS = ("lower_system_values", "lower_io", "lower_descriptors", "lower_explicit_io",
             "lower_alu_to_scalar", "lower_phis_to_scalar", "convert_from_ssa")
TARGETS = Path(__file__).resolve().parent.parent / "targets"
MEMORIES = "ubo,ssbo,push_const,shared,scratch"


def run(*command: str | Path, explain: Callable[[str], str] = str) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode or done.stderr:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stdout}{explain(done.stderr)}")


def run_on_device(*arguments: str | Path, explain: Callable[[str], str] = str) -> None:
    for mode in ("--original", "", "-O --link"):
        run("spirnir-run", "--quiet", "--device", *mode.split(), *arguments, explain=explain)


def conform_script(test: Path, target_env: str, device: bool) -> None:
    text = test.read_bytes().replace(b"\0", b"")  # Enough of UTF-16 to find a keyword in.
    if not re.search(rb"(?m)^\s*(EXPECT|(relative\s+)?probe)\s", text):
        sys.exit(f"{test}: the script expects nothing")
    version = f"--target-env={target_env}"
    # Each run compiles the shaders again, so these are fewer than a case gets.
    for options in (["--check"], ["-O"], ["--passes=backend", f"--target={TARGETS}/narrow.json"],
                    ["--link", "--passes=performance,backend,performance"]):
        run("spirnir-run", "--quiet", UNDEFINED, version, *options, test)
    if device:
        run_on_device(version, test)


def conform_case(test: Path, folder: Path, device: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    module, case, written = (folder / name for name in ("module.spv", "case.json", "written.spv"))
    text = test.read_text(encoding="utf-8-sig")
    explain: Callable[[str], str] = str
    if test.suffix == ".table":
        table = Table(text)
        explain = table.explain
        test = folder / "module.spvasm"
        test.write_text(table.assembly())
        case.write_text(json.dumps(table.case()))
    else:
        case.write_text("{" + "\n".join(re.findall(r"^(?://|;) CASE:(.*)", text, re.M)) + "}")
    if not re.search(r'"(expect|outputs|events)"', case.read_text()):
        sys.exit(f"{test}: the case expects nothing")

    if test.suffix == ".spvasm":
        run("spirv-as", "--target-env", "vulkan1.3", test, "-o", module)
    else:
        run("glslangValidator", "--quiet", "-g", "--target-env", "vulkan1.2", test, "-o", module)
    run("spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", module)

    def execute(path: Path, passes: str, *options: str) -> None:
        run("spirnir-run", "--quiet", UNDEFINED, f"--module={path}", f"--passes={passes}", *options,
            case, explain=explain)

    # The test itself must be sound. A pass may speculate in ways that the checks would report.
    execute(module, "", "--check")
    for passes in ("", "driver", "performance", "backend", "performance,backend,performance",
                   *LOWERINGS):
        execute(module, passes)
    execute(module, "backend,convert_from_ssa", f"--global-addresses={MEMORIES}")
    execute(module, "backend", f"--robust={MEMORIES}")
    for target in ("narrow", "wide"):
        execute(module, "backend", f"--target={TARGETS / target}.json")
    for target in ("core", "tiny", "full"):
        execute(module, "performance,backend,performance", f"--target={TARGETS / target}.json")
    # SPIR-V out fixes the specialization constants, at the values that it is given.
    if '"spec"' not in case.read_text():
        run("spirnir", "--emit=spv", "-o", written, module)
        execute(written, "")
    if device:
        run_on_device(f"--module={module}", case, explain=explain)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test", type=Path)
    parser.add_argument("folder", type=Path, help="where to leave the module and the case")
    parser.add_argument("--device", action="store_true", help="run it on a Vulkan device too")
    parser.add_argument("--target-env", default="spv1.0",
                        help="the SPIR-V version of a script's shaders")
    arguments = parser.parse_args()
    if arguments.test.suffix in (".amber", ".vkscript"):
        conform_script(arguments.test, arguments.target_env, arguments.device)
    else:
        conform_case(arguments.test, arguments.folder, arguments.device)
