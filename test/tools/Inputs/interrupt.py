"""Stops a batch while it waits for a pipe, with its index and its statistics half written."""

import os
import signal
import subprocess
import sys
from pathlib import Path

os.mkfifo("slow.spv")
for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    command = ["spirnir", "-j2", "--emit=html", "--out-dir=out", "--stats", "-o", "stats.csv"]
    with subprocess.Popen([*command, sys.argv[1], "slow.spv"],
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as batch:
        # Opening the pipe waits until the batch reads it.
        with open("slow.spv", "wb"):
            assert len(list(Path().rglob(".spirnir-*"))) >= 2
            batch.send_signal(number)
            assert batch.wait() == -number
    assert not list(Path().rglob(".spirnir-*"))
    assert not Path("stats.csv").exists()
