#!/usr/bin/env python3
"""Times spirnir-run on a Julia set, beside the same loop in scalar C, which it must match."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

SIDE, GROUP, RUNS = 1024, 64, 5

# Both languages read this, so the two cannot drift apart.
ESCAPE = f"""
uint escape(uint pixel) {{
  float x = float(pixel % {SIDE}u) * {3 / SIDE}f - 1.5f;
  float y = float(pixel / {SIDE}u) * {2 / SIDE}f - 1.0f;
  uint trips = 0u;
  for (; trips < 100u && x * x + y * y < 4.0f; ++trips) {{
    float real = x * x - y * y - 0.75f;
    y = (x + x) * y + 0.125f;
    x = real;
  }}
  return trips;
}}
"""
SHADER = f"""#version 450
layout(local_size_x = {GROUP}) in;
layout(binding = 0) buffer Picture {{ uint picture[]; }};
{ESCAPE}
void main() {{ picture[gl_GlobalInvocationID.x] = escape(gl_GlobalInvocationID.x); }}
"""
PROGRAM = f"""#include <stdio.h>
#define float(number) (float)(number)
typedef unsigned uint;
static uint picture[{SIDE * SIDE}];
static {ESCAPE}
int main(void) {{
  for (uint pixel = 0; pixel < {SIDE * SIDE}; ++pixel)
    picture[pixel] = escape(pixel);
  return fwrite(picture, sizeof picture, 1, stdout) != 1;
}}
"""


def least_seconds(*command: str | Path) -> float:
    """Of processor time, over several runs."""
    times: list[float] = []
    for _ in range(RUNS):
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            usage = os.wait4(child.pid, 0)[2]
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def measure(runner: Path, folder: Path) -> None:
    source, shader, native = folder / "julia.c", folder / "julia.comp", folder / "julia"
    source.write_text(PROGRAM)
    shader.write_text(SHADER)
    subprocess.run(["cc", "-O2", "-ffp-contract=off", source, "-o", native], check=True)
    subprocess.run(["glslangValidator", "--quiet", "-V", shader, "-o", folder / "julia.spv"],
                   check=True)
    picture = subprocess.run([native], check=True, capture_output=True).stdout
    # Reading the expected values takes time too, so only the first run has them.
    checked, timed = folder / "checked.json", folder / "timed.json"
    for case, expect in ((checked, [{"hex": picture.hex()}]), (timed, [])):
        case.write_text(json.dumps({
            "module": "julia.spv", "groups": [SIDE * SIDE // GROUP, 1, 1],
            "buffers": [{"binding": 0, "zero": len(picture), "expect": expect}]}))

    scalar = least_seconds(native)
    for passes in ("", "driver"):
        command = [str(runner), "--quiet", f"--max-steps={2**40}", f"--passes={passes}"]
        subprocess.run([*command, str(checked)], check=True)
        own = least_seconds(*command, timed)
        print(f"{passes or 'as translated'}: {own:.3f} s, {own / scalar:.1f} times scalar C")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", type=Path, help="a release build's spirnir-run")
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args().runner, Path(scratch))
