"""Runs a suite with the manual's lit.cfg.py, on an installed prefix, without the build's tools."""

import os
import subprocess
import sys
from pathlib import Path

build, prefix, suite = (Path(argument).resolve() for argument in sys.argv[1:])
(suite / "lit.cfg.py").write_text(f"""config.name = "outside"
lit_config.load_config(config, "{prefix}/share/spirnir/lit/lit.cfg.py")
""")
path = [folder for folder in os.get_exec_path() if Path(folder).resolve() != build / "bin"]
sys.exit(subprocess.run([build / "bin/spirnir-lit", "-v", suite],
                        env={**os.environ, "PATH": os.pathsep.join(path)}).returncode)
