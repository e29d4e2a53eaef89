"""Runs the `console` blocks of a page of the manual in one shell, and checks what they show.

Each line after a command must be a whole line of its output, in order. "…" stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

SEPARATOR = "=== next command ==="

page = Path(sys.argv[1]).read_text(encoding="utf-8")
blocks = "".join(re.findall(r"(?ms)^```console\n(.*?)^```", page))
steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", blocks)[1:]]
assert steps, "the page has no commands"

script = f"\necho '{SEPARATOR}'\n".join(command for command, *_ in steps)
printed = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                         encoding="utf-8").stdout.split(SEPARATOR + "\n")
assert len(printed) == len(steps), printed

for (command, *shown), output in zip(steps, printed):
    assert shown or not output, f"{command}\nshould print nothing, but printed:\n{output}"
    lines = iter(output.splitlines())
    for line in filter("…".__ne__, shown):
        pattern = ".*".join(map(re.escape, line.split("…")))
        assert any(re.fullmatch(pattern, each) for each in lines), \
            f"{command}\ndid not print:\n{line}\nbut:\n{output}"
