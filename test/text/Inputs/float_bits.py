"""A sample of floats of each size must print as numbers that Python reads as the same bits."""

import random
import re
import struct
import subprocess


def opt(text):
    return subprocess.check_output(["spirnir-opt"], input=text, text=True)


def bits(literal, code):
    if literal.startswith("0x"):
        return int(literal, 16)
    return int.from_bytes(struct.pack(code, float(literal)), "little")


rng = random.Random(1)
for name, code, patterns in [("float16_t", "<e", list(range(0, 1 << 16, 7))),
                             ("float", "<f", [rng.getrandbits(32) for _ in range(3000)]),
                             ("double", "<d", [rng.getrandbits(64) for _ in range(3000)])]:
    printed = opt(f"shader compute main decl_var shader_temp {name}[{len(patterns)}] x = "
                  f"{{{', '.join(map(hex, patterns))}}} impl main {{}}")
    literals = re.search(r"= \{(.*)\}", printed)[1].split(", ")
    assert [bits(literal, code) for literal in literals] == patterns, name
    assert opt(printed) == printed, name
