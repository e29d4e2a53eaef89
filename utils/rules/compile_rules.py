#!/usr/bin/env python3
"""Compiles the rule table into the tables and switches that lib/simplify/rules/Rule.h declares.

Each order of a pattern's commutative sources becomes a pattern of its own. A switch on the op
leads to a decision tree, which gives the few patterns that are worth trying.
"""

import argparse
import itertools
import re
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from check import RESIZES, Checker, Node, Op, Size, read_ops
from decide import Tests, decide, tests_of
from syntax import Row, RuleError, read_rows

# As in Rule.h.
OPEN_SIZE, MAX_OPEN_SIZES, MAX_VARIABLES, MAX_PATTERN_OPS = 128, 3, 4, 4
MAX_SLOTS, MAX_PATTERNS = 128, 128
NEEDS = {"nnan": "NotNaN", "ninf": "NotInf", "nsz": "NoSignedZero", "arcp": "AllowRecip",
         "contract": "AllowContract", "reassoc": "AllowReassoc", "transform": "AllowTransform"}


def walk(node: Node) -> Iterator[Node]:
    yield node
    for operand in node.operands:
        yield from walk(operand)


def encodings(node: Node) -> tuple[int, ...]:
    """A literal's bits at up to 16, at 32 and at 64 bits."""
    if node.kind == "integer":
        return (int(node.name, 0) % 2**64,) * 3
    value = float.fromhex(node.name) if "x" in node.name else float(node.name)

    def encode(form: str) -> int:
        try:
            return int.from_bytes(struct.pack(form, value), "little")
        except OverflowError:
            return int.from_bytes(struct.pack(form, value * float("inf")), "little")
    return tuple(map(encode, ("<e", "<f", "<d")))


def number(items: dict[str, int], item: str) -> int:
    return items.setdefault(item, len(items))


class Tables:
    def __init__(self, ops: dict[str, Op]):
        self.ops = ops
        self.rules: list[str] = []
        self.texts: list[str] = []
        self.steps: list[str] = []
        self.nodes: list[str] = []
        self.literals: dict[str, int] = {}
        self.conditions: dict[str, int] = {"return true;": 0}
        self.domains: dict[str, int] = {"return true;": 0}
        self.computations: dict[str, int] = {}
        self.patterns: dict[str, list[tuple[str, Tests]]] = defaultdict(list)
        self.definitions: dict[str, list[int]] = defaultdict(list)


class RuleCompiler:
    def __init__(self, tables: Tables, row: Row, checked: Checker):
        self.tables, self.row, self.checked = tables, row, checked
        self.slots = {name: slot for slot, name in enumerate(checked.variables)}
        sizes = [node.size.find() for node in walk(checked.left)]
        self.open_sizes = [size for size in dict.fromkeys(sizes) if size.allowed & size.allowed - 1]
        self.steps: dict[str, int] = {}
        self.built: dict[Node, int] = {}
        self.in_code: set[str] = set()
        if (len(self.open_sizes) > MAX_OPEN_SIZES or len(self.slots) > MAX_VARIABLES
                or sum(node.kind == "op" for node in walk(checked.left)) > MAX_PATTERN_OPS):
            raise RuleError("the pattern has too many ops, variables or sizes")

    def size(self, size: Size | None) -> int:
        assert size
        if (size := size.find()) in self.open_sizes:
            return OPEN_SIZE + self.open_sizes.index(size)
        if size.allowed & size.allowed - 1:
            raise RuleError("a bit size on the right does not follow from the left")
        return size.allowed

    def literal(self, node: Node) -> int:
        return number(self.tables.literals, ", ".join(f"{bits:#x}U" for bits in encodings(node)))

    def code(self, text: str, result: str = "{}") -> str:
        """A C++ expression, as statements in which the variables have their names."""
        names = [name for name in self.slots if re.search(rf"\b{name}\b", text)]
        self.in_code.update(names)
        bound = "".join(f"const Bound {name} = variable({self.slots[name]}); " for name in names)
        return f"{bound}return {result.format(text)};"

    def build(self, node: Node) -> int:
        """Adds the steps that make a node of the right side, and gives its slot."""
        if node.kind in ("variable", "constant"):
            return self.slots[node.name]
        if node not in self.built:
            size = self.size(node.size)
            if node.kind == "op":
                sources = ", ".join(str(self.build(operand)) for operand in node.operands)
                step = (f"Step::{'Convert' if node.name in RESIZES else 'Op'}, {size}, "
                        f"{self.size(node.shared)}, AluOp::{RESIZES.get(node.name, node.name)}, "
                        f"{{{sources}}}, 0")
            elif node.kind == "computed":
                index = number(self.tables.computations, self.code(node.name, "encode({}, size)"))
                step = f"Step::Computed, {size}, 0, {{}}, {{}}, {index}"
            else:
                step = f"Step::Literal, {size}, 0, {{}}, {{}}, {self.literal(node)}"
            self.built[node] = len(self.slots) + number(self.steps, step)
        return self.built[node]

    def orders(self, node: Node) -> Iterator[Node]:
        if node.kind != "op":
            yield node
            return
        for operands in itertools.product(*map(self.orders, node.operands)):
            yield replace(node, operands=list(operands))
            if self.tables.ops[node.name].commutative and self.row.arrow == "=>":
                yield replace(node, operands=[operands[1], operands[0], *operands[2:]])

    def pattern(self, root: Node) -> tuple[str, ...]:
        nodes, seen = [], set()
        for node in walk(root):
            op, index = "{}", 0
            if node.kind == "op":
                kind = "SoleOp" if node.once else "Op"
                op = f"AluOp::{node.name}"
            elif node.kind in ("integer", "float"):
                kind, index = "Literal", self.literal(node)
            elif node.kind == "undef":
                kind = "Undef"
            elif node.kind == "computed":
                raise RuleError("a pattern cannot hold a computed constant")
            else:
                index = self.slots[node.name]
                kind = ("Same" if node.name in seen else "Variable" if node.kind == "variable"
                        else "Splat" if node.name in self.in_code else "Constant")
                seen.add(node.name)
            nodes.append(f"PatternNode::{kind}, {self.size(node.size)}, {op}, {index}")
        return tuple(nodes)

    def add_patterns(self, rule: int) -> int:
        """Returns where the pattern as written starts."""
        tables, first = self.tables, len(self.tables.nodes)
        distinct: dict[tuple[str, ...], Node] = {}
        for root in self.orders(self.checked.left):
            nodes = self.pattern(root)
            # Two orders that differ only in their names match alike, unless a condition asks.
            names: dict[str, int] = {}
            shape = tuple(node if "Literal" in node or "Op" in node
                          else f"{node[:-1]}{number(names, node[-1])}" for node in nodes)
            if distinct.setdefault(nodes if "if" in self.row.clauses else shape, root) is root:
                if self.row.arrow == "=>":
                    siblings = tables.patterns[root.name]
                    siblings.append((f"{rule}, {len(tables.nodes)}",
                                     tests_of(len(siblings), root, self.literal)))
                tables.nodes += nodes
        return first

    def compile(self) -> None:
        tables, clauses, left = self.tables, self.row.clauses, self.checked.left
        result = self.build(self.checked.right)
        if len(self.slots) + len(self.steps) > MAX_SLOTS:
            raise RuleError("the right side has too many steps")
        condition = number(tables.conditions, self.code(clauses.get("if", "true")))
        if self.row.arrow == ":=":
            if self.in_code or any(operand.kind != "variable" for operand in left.operands):
                raise RuleError("a definition must hold for any sources")
            tables.definitions[left.name].append(len(tables.rules))
        first_node = self.add_patterns(len(tables.rules))

        needs = clauses.get("needs", "").split()
        if unknown := set(needs) - NEEDS.keys():
            raise RuleError(f"a rule cannot need '{min(unknown)}'")
        flags = " | ".join(f"InstrFlag::{NEEDS[need]}" for need in needs) or "{}"
        floats = any(operand[0] == "F" for node in walk(left) if node.kind == "op"
                     for operand in tables.ops[node.name].operands)
        allowed = ", ".join(str(size.allowed) for size in self.open_sizes)
        tables.rules.append(
            f"{flags}, {first_node}, {len(tables.steps)}, {condition}, {len(self.steps)}, "
            f"{len(self.slots)}, {result}, {self.size(left.shared)}, {{{allowed}}}, "
            f"{str(floats).lower()}, {str('exact' in clauses).lower()}")
        tables.steps += self.steps

        error = re.fullmatch(r"(?:(\S+) ulp)?(?: or )?(?:(\S+) abs)?", clauses.get("within", ""))
        if not error:
            raise RuleError("an error is 'N ulp', 'N abs' or 'N ulp or N abs'")
        domain = number(tables.domains, self.code(clauses.get("where", "true")))
        tables.texts.append(f'"{self.row.place}", R"~({self.row.text[:120]})~", '
                            f'{str(self.row.arrow == ":=").lower()}, '
                            f'{error[1] or 0}, {error[2] or 0}, {domain}')


def array(declaration: str, rows: list[str]) -> str:
    return f"constexpr {declaration}[] = {{\n" + "".join(f"  {{{row}}},\n" for row in rows) + "};\n"


def switch(head: str, cases: dict[str, int]) -> str:
    lines = "".join(f"  case {index}: {{ {code} }}\n" for code, index in cases.items())
    return f"{head} {{\n  switch (index) {{\n{lines}  default: return {{}};\n  }}\n}}\n"


def matcher(tables: Tables) -> str:
    """A function for each op keeps each of them small."""
    text = cases = ""
    first = 0
    for op, patterns in tables.patterns.items():
        if len(patterns) > MAX_PATTERNS:
            raise RuleError(f"{op} has {len(patterns)} patterns, more than {MAX_PATTERNS}")
        tree = "\n".join(decide([tests for _, tests in patterns], "  "))
        text += (f"[[gnu::noinline]] Candidates for_{op}([[maybe_unused]] const AluInstr &alu) {{\n"
                 f"  PatternSet set = 0;\n{tree}\n  return {{kPatterns + {first}, set}};\n}}\n")
        cases += f"  case AluOp::{op}: return for_{op}(alu);\n"
        first += len(patterns)
    return (f"namespace {{\n{text}}} // namespace\n"
            "Candidates candidatesFor(const AluInstr &alu) {\n"
            f"  switch (alu.op()) {{\n{cases}  default: return {{}};\n  }}\n}}\n")


def definitions(tables: Tables) -> str:
    rules = itertools.chain(*tables.definitions.values())
    text = f"constexpr uint16_t kDefinitions[] = {{{', '.join(map(str, rules))}}};\n"
    text += "std::span<const uint16_t> definitionsOf(AluOp op) {\n  switch (op) {\n"
    first = 0
    for op, each in tables.definitions.items():
        text += f"  case AluOp::{op}: return {{kDefinitions + {first}, {len(each)}}};\n"
        first += len(each)
    return text + "  default: return {};\n  }\n}\n"


def compile_table(ops: dict[str, Op], paths: list[Path]) -> Tables:
    rows = [row for path in paths for row in read_rows(path)]
    helpers = {row.left.head: row for row in rows if row.arrow == "="}
    tables = Tables(ops)
    for row in rows:
        try:
            if row.arrow != "=":
                RuleCompiler(tables, row, Checker(row, ops, helpers)).compile()
        except RuleError as error:
            raise RuleError(f"{row.place}: {error}") from None
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", type=Path, help="AluOps.def")
    parser.add_argument("folder", type=Path, help="where to write")
    parser.add_argument("tables", type=Path, nargs="+", help="earlier rules are tried first")
    arguments = parser.parse_args()
    tables = compile_table(read_ops(arguments.ops), arguments.tables)
    patterns = [pattern for each in tables.patterns.values() for pattern, _ in each]
    files = {
        "RuleTables.inc": [
            array("Rule kRules", tables.rules), array("PatternNode kPatternNodes", tables.nodes),
            array("Pattern kPatterns", patterns), array("Step kSteps", tables.steps),
            array("Literal kLiterals", [f"{{{bits}}}" for bits in tables.literals]),
            matcher(tables), definitions(tables),
            switch("bool Scope::holds(unsigned index) const", tables.conditions),
            switch("uint64_t Scope::compute(unsigned index, unsigned size) const",
                   tables.computations)],
        "RuleClaims.inc": [
            array("Claim kClaims", tables.texts),
            switch("bool ClaimScope::isInDomain(unsigned index) const", tables.domains)]}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, parts in files.items():
        text = "// Made by utils/rules/compile_rules.py.\n" + "".join(parts)
        (arguments.folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except RuleError as error:
        sys.exit(str(error))
