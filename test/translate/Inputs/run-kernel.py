"""Runs the lines of a test as a kernel, with 32- and 64-bit pointers and through each pipeline.

usage: run-kernel.py FILE PREFIX

The lines are those of complete.py. %data has the words of the comment `; data:`, then zeros. It
must end up with those of `; expect:`. `; case:` gives further keys, as JSON. Prints the IR.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

source, prefix = sys.argv[1:]
text = Path(source).read_text(encoding="utf-8")


def comments(key):
    return " ".join(re.findall(rf"^; {key}: (.*)", text, re.MULTILINE))


def words(key):
    return b"".join((int(word, 0) % 2**32).to_bytes(4, "little") for word in comments(key).split())


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


assert words("expect"), "the test expects nothing"
module = output(sys.executable, Path(__file__).with_name("complete.py"), source, "Kernel")
for bits in 32, 64:
    stem = f"{prefix}.{bits}"
    Path(f"{stem}.spvasm").write_text(module.replace("Physical64", f"Physical{bits}"), "utf-8")
    buffer = {"hex": words("data").ljust(256, b"\0").hex(),
              "expect": [{"offset": 0, "hex": words("expect").hex()}]}
    case = {"module": f"{stem}.spvasm", "entry": "main", "groups": [1, 1, 1],
            "local_size": [1, 1, 1], "args": [{"buffer": 0}], "buffers": [buffer],
            **json.loads(comments("case") or "{}")}
    Path(f"{stem}.json").write_text(json.dumps(case), "utf-8")
    for passes in [], ["-O"], ["--passes=backend"]:
        output("spirnir-run", "--quiet", *passes, f"{stem}.json")
print(output("spirnir", "--strict", f"{prefix}.64.spvasm"))
