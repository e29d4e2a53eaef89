"""Builds the decision tree that tells which of an op's patterns are worth trying.

It switches on what makes each source, and then on what makes theirs. Its leaves test what is cheap
to test. It may let through a pattern that does not match, but never holds back one that does.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from check import Node

Place = tuple[int, ...]  # the sources to follow from the root


@dataclass
class Tests:
    bit: int
    keys: dict[Place, str] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)


def use_at(place: Place) -> str:
    return "alu.use" + ".value()->use".join(f"({position})" for position in place)


def tests_of(bit: int, root: Node, literal: Callable[[Node], int]) -> Tests:
    tests = Tests(bit)
    named: dict[str, Place] = {}
    pending: list[tuple[Place, Node]] = [((), root)]
    for place, node in pending:
        pending += [((*place, position), each) for position, each in enumerate(node.operands)]
        if not place:
            continue
        use = use_at(place)
        if node.kind in ("variable", "constant") and named.setdefault(node.name, place) != place:
            tests.others.append(f"mayBeSame({use_at(named[node.name])}, {use})")
        elif node.kind != "variable":
            tests.keys[place] = {"op": f"keyOf(AluOp::{node.name})", "undef": "kUndefKey"}.get(
                node.kind, "kConstantKey")
        if node.kind in ("integer", "float"):
            tests.others.append(f"mayBe({use}, kLiterals[{literal(node)}])")
        if node.once:
            tests.others.append(f"!{use}.value()->firstUse()->next()")
        if node.sized:
            tests.others.append(f"({use}.value()->bitSize() & {node.size.find().allowed})")
    return tests


def decide(patterns: list[Tests], indent: str) -> Iterator[str]:
    """Statements that set the bit of each pattern that passes its tests."""
    for each in patterns:
        if not each.keys:
            condition = f"if ({' && '.join(each.others)}) " if each.others else ""
            yield f"{indent}{condition}set |= PatternSet{{1}} << {each.bit};"
    patterns = [each for each in patterns if each.keys]
    while patterns:
        ready = Counter(place for each in patterns for place in each.keys
                        if place[:-1] not in each.keys)
        place = ready.most_common(1)[0][0]
        cases: dict[str, list[Tests]] = defaultdict(list)
        rest = []
        for each in patterns:
            if place in each.keys and place[:-1] not in each.keys:
                keys = {other: key for other, key in each.keys.items() if other != place}
                cases[each.keys[place]].append(replace(each, keys=keys))
            else:
                rest.append(each)
        yield f"{indent}switch (keyOf({use_at(place)}.value())) {{"
        for key, chosen in cases.items():
            yield f"{indent}case {key}:"
            yield from decide(chosen, indent + "  ")
            yield f"{indent}  break;"
        yield f"{indent}default: break;\n{indent}}}"
        patterns = rest
