"""Swaps, drops or cuts off the tokens of a file. Each result is refused, or prints stably."""

import random
import re
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    tokens = re.findall(r"[%@$]?\w+|\s+|.", re.sub(r"//.*", "", file.read()))
words = [i for i, token in enumerate(tokens) if not token.isspace()]
rng = random.Random(1)
accepted = 0
for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 200):
    at = rng.choice(words)
    alike = [tokens[i] for i in words if tokens[i][0].isalpha() == tokens[at][0].isalpha()
             and tokens[i].startswith("%") == tokens[at].startswith("%")]
    endings = [[rng.choice(alike)] + tokens[at + 1:], tokens[at + 1:], []]
    text = "".join(tokens[:at] + rng.choices(endings, weights=[8, 1, 1])[0])
    result = subprocess.run(["spirnir-opt"], input=text, capture_output=True, text=True)
    if result.returncode == 0:
        accepted += 1
        again = subprocess.run(["spirnir-opt"], input=result.stdout, capture_output=True, text=True)
        assert again.stdout == result.stdout, text
    else:
        assert result.returncode == 1 and re.match(r"<stdin>:\d+:\d+: error: ", result.stderr), text
assert accepted
