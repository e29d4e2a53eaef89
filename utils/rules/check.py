"""Checks a row against the op table, and infers the bit size of each of its nodes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from syntax import Row, RuleError, Tree

FLOAT_SIZES, INTEGER_SIZES, ANY_SIZE = 16 | 32 | 64, 8 | 16 | 32 | 64, 1 | 8 | 16 | 32 | 64
SIZES_OF_KIND = {"F": FLOAT_SIZES, "I": INTEGER_SIZES, "U": INTEGER_SIZES, "B": 1, "X": ANY_SIZE}
# Conversions to whatever size the context needs, each with the op that stands for its family.
RESIZES = {"u2uN": "u2u32", "i2iN": "i2i32", "f2fN": "f2f32", "u2fN": "u2f32", "i2fN": "i2f32",
           "f2uN": "f2u32", "f2iN": "f2i32"}


@dataclass
class Op:
    operands: list[str]  # the result, then the sources, spelt as in AluOps.def
    commutative: bool


def read_ops(path: Path) -> dict[str, Op]:
    """The ops that work on each component by itself."""
    rows = re.findall(r"^SPIRNIR_ALU\w*\((\w+), (\w+), \(([^)]*)\), (\w+)", path.read_text(), re.M)
    ops = {name: Op([result, *sources.split(", ")], properties == "Commutative")
           for name, result, sources, properties in rows if "x" not in result}
    for name in RESIZES:
        ops[name] = Op([ops[RESIZES[name]].operands[0][0] + "*", name[0].upper()], False)
    return ops


class Size:
    """The sizes that some nodes may have, all alike, as a sum."""

    def __init__(self, allowed: int = ANY_SIZE):
        self.allowed = allowed
        self.parent = self

    def find(self) -> "Size":
        return self if self.parent is self else self.parent.find()

    def unify(self, other: "Size") -> None:
        mine, theirs = self.find(), other.find()
        theirs.parent = mine
        mine.allowed &= theirs.allowed
        if not mine.allowed:
            raise RuleError("the bit sizes do not fit together")


@dataclass(eq=False)
class Node:
    kind: str  # op, variable, constant, undef, integer, float or computed
    name: str
    size: Size
    operands: list["Node"] = field(default_factory=list)
    once: bool = False
    sized: bool = False  # by the row, with @
    shared: Size | None = None  # of an op's unsized operands


class Checker:
    def __init__(self, row: Row, ops: dict[str, Op], helpers: dict[str, Row]):
        self.ops, self.helpers = ops, helpers
        self.variables: dict[str, Node] = {}
        self.left = self.node(row.left, self.variables, in_pattern=True)
        self.right = self.body(row, dict(self.variables))
        self.left.size.unify(self.right.size)

    def body(self, row: Row, names: dict[str, Node]) -> Node:
        for name, tree in row.bindings:
            names[name] = self.node(tree, names)
        return self.node(row.right, names)

    def node(self, tree: Tree, names: dict[str, Node], in_pattern: bool = False) -> Node:
        if tree.head.startswith("["):
            return Node("computed", tree.head[1:-1], Size())
        head, _, sizes = tree.head.partition("@")
        if tree.operands:
            operands = [self.node(operand, names, in_pattern) for operand in tree.operands]
            node = self.apply(head.rstrip("!"), operands)
            node.once = head.endswith("!")
        else:
            node = self.atom(head, names, in_pattern)
        if sizes:
            node.sized = True
            node.size.unify(Size(sum(map(int, sizes.split("|")))))
        return node

    def atom(self, text: str, names: dict[str, Node], in_pattern: bool) -> Node:
        if text in ("true", "false"):
            return Node("integer", str(int(text == "true")), Size(1))
        if re.fullmatch(r"-?(\d+|0x[\da-f]+)", text):
            return Node("integer", text, Size())
        if re.fullmatch(r"-?(\d.*|inf|nan)", text):
            return Node("float", text, Size(FLOAT_SIZES))
        if text == "undef" and in_pattern:
            return Node("undef", text, Size())
        if text in ("intmin", "intmax") and not in_pattern:
            return Node("computed", "low_bits(size - 1)" + " + 1" * (text == "intmin"), Size())
        name = text.lstrip("#")
        if name not in names:
            if not in_pattern:
                raise RuleError(f"nothing is named '{name}'")
            names[name] = Node("constant" if text != name else "variable", name, Size())
        return names[name]

    def apply(self, name: str, operands: list[Node]) -> Node:
        if helper := self.helpers.get(name):
            parameters = [tree.head for tree in helper.left.operands]
            if len(parameters) != len(operands):
                raise RuleError(f"{name} takes {len(parameters)} operands")
            return self.body(helper, dict(zip(parameters, operands)))
        if name not in self.ops:
            raise RuleError(f"no op or helper is named '{name}'")
        if len(self.ops[name].operands) != len(operands) + 1:
            raise RuleError(f"{name} takes {len(self.ops[name].operands) - 1} operands")
        node = Node("op", name, Size(), operands)
        for spelling, each in zip(self.ops[name].operands, [node, *operands]):
            kind, size = spelling[0], spelling[1:]
            each.size.unify(Size(int(size) if size.isdigit() else SIZES_OF_KIND[kind]))
            if not size and kind != "B":
                node.shared = node.shared or each.size
                node.shared.unify(each.size)
        node.shared = node.shared or node.size
        return node
