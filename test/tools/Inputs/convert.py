"""Writes a file as another program would save it: convert.py FORM INPUT OUTPUT."""

import array
import sys
from pathlib import Path


def big_endian(data):
    words = array.array("I", data)
    words.byteswap()
    return words.tobytes()


FORMS = {
    "big-endian": big_endian,
    "notepad": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "carriage-returns": lambda data: data.replace(b"\n", b"\r"),
    "powershell": lambda data: data.replace(b"\n", b"\r\n").decode("latin-1").encode("utf-16"),
    "latin-1-comment": lambda data: b"; caf\xe9\n" + data,
}

form, source, target = sys.argv[1:]
Path(target).write_bytes(FORMS[form](Path(source).read_bytes()))
