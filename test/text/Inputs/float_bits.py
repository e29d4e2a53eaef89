"""A sample of floats of each size must print as numbers that Python reads as the same bits."""

import random
import re
import struct
import subprocess

rng = random.Random(1)
for size, code, patterns in [(16, "e", range(0, 1 << 16, 3)),
                             (32, "f", [rng.getrandbits(32) for _ in range(3000)]),
                             (64, "d", [rng.getrandbits(64) for _ in range(3000)])]:
    text = (f"shader compute main decl_var shader_temp {dict(e='float16_t', f='float', d='double')[code]}"
            f"[{len(patterns)}] x = {{{', '.join(map(hex, patterns))}}} impl main {{}}")
    printed = subprocess.run(["spirnir-opt"], input=text, capture_output=True, text=True, check=True).stdout
    literals = re.search(r"= \{(.*)\}", printed)[1].split(", ")
    bits = [int(literal, 16) if literal.startswith("0x")
            else int.from_bytes(struct.pack("<" + code, float(literal)), "little") for literal in literals]
    assert bits == list(patterns), size
    again = subprocess.run(["spirnir-opt"], input=printed, capture_output=True, text=True, check=True).stdout
    assert again == printed, size
