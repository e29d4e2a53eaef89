"""Reads the rule table's files. docs/rules.md describes the language."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

CLAUSES = ("if", "needs", "exact", "within", "where")
TOKEN = re.compile(r"\[[^\]]*\]|[()]|[^\s()]+")
# Groups of one kind advance together; the two kinds multiply.
GROUPS = (re.compile(r"\{\{([^{}]*)\}\}"), re.compile(r"\{([^{}]*)\}"))


class RuleError(Exception):
    pass


@dataclass
class Tree:
    """An atom has no operands. The head keeps its marks: `fmul!`, `#c`, `a@32`."""

    head: str
    operands: list["Tree"] = field(default_factory=list)


@dataclass
class Row:
    place: str
    text: str
    arrow: str  # => for a rule, := for a definition, = for a helper
    left: Tree
    bindings: list[tuple[str, Tree]]
    right: Tree
    clauses: dict[str, str]


def entries(path: Path) -> Iterator[tuple[str, str]]:
    """Yields the place and text of each entry: a line, and the indented ones after it."""
    text = re.sub(r" *//.*", "", path.read_text(encoding="utf-8"))
    for match in re.finditer(r"^\S.*(?:\n+[ \t].*)*", text, re.M):
        line = text.count("\n", 0, match.start()) + 1
        yield f"{path.name}:{line}", " ".join(match[0].split())


def alternatives(text: str, group: re.Pattern[str]) -> list[str]:
    parts = group.split(text)
    choices = [part.split(",") if "," in part else part.split() for part in parts[1::2]]
    if len({len(words) for words in choices}) > 1:
        raise RuleError("groups in braces must have the same length")
    return ["".join(itertools.chain(*zip(parts[::2], [*map(str.strip, chosen), ""])))
            for chosen in (zip(*choices) if choices else [()])]


def read_tree(tokens: list[str]) -> Tree:
    """Takes one tree off the end of a reversed list of tokens."""
    if not tokens or tokens[-1] == ")":
        raise RuleError("an expression is missing")
    token = tokens.pop()
    if token != "(":
        return Tree(token)
    tree = read_tree(tokens)
    while tokens[-1:] != [")"]:
        tree.operands.append(read_tree(tokens))
    tokens.pop()
    return tree


def read_row(place: str, text: str) -> Row:
    body, *rest = re.split(rf" ({'|'.join(CLAUSES)})\b", text)
    tokens = TOKEN.findall(body)[::-1]
    left = read_tree(tokens)
    if not tokens or (arrow := tokens.pop()) not in ("=>", ":=", "="):
        raise RuleError("=>, := or = must follow the left side")
    bindings = []
    while tokens[-2:-1] == ["="]:
        name, _ = tokens.pop(), tokens.pop()
        bindings.append((name, read_tree(tokens)))
    right = read_tree(tokens)
    if tokens:
        raise RuleError(f"'{tokens[-1]}' follows the right side")
    clauses = dict(zip(rest[::2], map(str.strip, rest[1::2])))
    return Row(place, text, arrow, left, bindings, right, clauses)


def read_rows(path: Path) -> Iterator[Row]:
    for place, entry in entries(path):
        try:
            for outer in alternatives(entry, GROUPS[0]):
                for text in alternatives(outer, GROUPS[1]):
                    yield read_row(place, text)
        except RuleError as error:
            raise RuleError(f"{place}: {error}") from None
