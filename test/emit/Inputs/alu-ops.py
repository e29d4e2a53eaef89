"""Prints a shader that applies each ALU op of a table to awkward operands, and stores the results.

usage: alu-ops.py AluOps.def PATTERN

The pattern selects ops by name. The operands pass through variables, so they are no constants when
the shader is written as SPIR-V, and are again once the `driver` pipeline has run.
"""

import re
import struct
import sys

FLOATS = [0.0, 1.0, -2.75, 0.333, 1000.7, 65519.0, -70000.0, 3e-6, 2049.0, 2051.0, float("inf")]
TAME_FLOATS = [0.25, 0.5, 0.75]
ONLY_TO_32_BITS = r"f(a?(sin|cos|tan)h?|atan2|pow|exp2?|log2?)"
ROUNDS = 11


def sizes(name, kind):
    if name.startswith("bitfield") or name.endswith("bitfield_extract"):
        return [32]
    if kind == "F":
        return [16, 32] if re.fullmatch(ONLY_TO_32_BITS, name) else [16, 32, 64]
    return [1, 8, 32, 64] if kind == "X" else [8, 16, 32, 64]


def number(name, kind, bits, position, pick):
    if bits == 1:
        return "true" if pick % 3 else "false"
    if kind == "F":
        pool = FLOATS if re.match("f2f|f[a-z]+u$|fm[ia]|fsat|fis", name) else TAME_FLOATS
        value = pool[pick % len(pool)]
        if bits == 16 and abs(value) > 65504:
            value = float("inf")
        packed = struct.pack({16: "<e", 32: "<f", 64: "<d"}[bits], value)
        return hex(int.from_bytes(packed, "little"))
    if position and ("bitfield" in name or name == "ldexp"):
        return str(pick % 7 * 2)
    top = 1 << bits
    pool = [0, 1, top - 1, top // 2, top // 2 - 1, 7, top - 100, 33, top // 4, top // 3, 64]
    return hex(pool[pick % len(pool)] % top)


def shape(operand, shared):
    kind, bits, count = re.fullmatch(r"([A-Z])(\d*)(?:x(\d))?", operand).groups()
    return kind, 1 if kind == "B" else int(bits or shared), int(count or 2)


def type_name(bits, count):
    if count == 1:
        return {1: "bool", 32: "uint"}.get(bits, f"uint{bits}_t")
    return {1: "b", 32: "u"}.get(bits, f"u{bits}") + f"vec{count}"


def main(table, pattern):
    variables, body, members = [], [], []
    rows = re.findall(r"^SPIRNIR_ALU_ROW\((\w+), (\w+), \((.*?)\)(.*)", table, re.M)
    for name, result, sources, rest in rows:
        if not re.fullmatch(pattern, name) or "KernelOnly" in rest:
            continue
        sources = sources.split(", ")
        unsized = [s[0] for s in sources if re.fullmatch(r"[FIUX](x\d)?", s)]
        for shared in sizes(name, unsized[0]) if unsized else [32]:
            for turn in range(ROUNDS):
                case = f"{name}_{shared}_{turn}"
                for position, source in enumerate(sources):
                    kind, bits, count = shape(source, shared)
                    picks = [turn + position * (turn + 3 * lane) + lane for lane in range(count)]
                    values = ", ".join(number(name, kind, bits, position, p) for p in picks)
                    it = f"{case}_{position}"
                    variables.append(f"decl_var function_temp {type_name(bits, count)} {it}")
                    body += [f"%p{it} = deref_var &{it}",
                             f"{bits}x{count} %c{it} = load_const ({values})".replace("x1 ", " "),
                             f"@store_deref (%p{it}, %c{it})", f"%v{it} = @load_deref (%p{it})"]
                _, bits, count = shape(result, shared)
                body.append(f"%{case} = {name} " +
                            ", ".join(f"%v{case}_{i}" for i in range(len(sources))))
                value = f"%{case}"
                if bits == 1:
                    body.append(f"%n{case} = bcsel {value}, %one, %zero")
                    value, bits = f"%n{case}", 32
                members.append(f"{type_name(bits, count)} {case} (offset={32 * len(members)})")
                body += [f"%m{case} = deref_struct &%out->{case}",
                         f"@store_deref (%m{case}, {value})"]
    print("shader compute main", "execution_mode LocalSize 1 1 1", "decl_struct Out (block) {",
          *members, "}", "decl_var ssbo Out out (set=0, binding=0)", "impl main {", *variables,
          "%zero = load_const (0)", "%one = load_const (1)", "%out = deref_var &out", *body, "}",
          sep="\n")


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        main(file.read(), sys.argv[2])
