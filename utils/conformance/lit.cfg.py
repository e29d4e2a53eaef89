"""Makes a lit suite of conformance tests. Its own lit.cfg.py loads this one with load_config()."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))
__import__("lit_setup").configure(globals()["config"])
