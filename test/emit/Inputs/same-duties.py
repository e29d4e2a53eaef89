"""Checks that IR, written as SPIR-V and translated again, has the same duties and shader info.

usage: same-duties.py FIRST_SEED COUNT
       same-duties.py MODULE.spv...

With seeds, each shader is a random row of accesses, barriers and arithmetic, which must come back
one for one. Of a given module, every kind of qualified instruction must come back.
"""

import json
import random
import re
import subprocess
import sys

# A promise may be lost, and an `aliased` gained, where a pointer is passed to a function.
PROMISES = {"restrict", "readonly", "writeonly", "aliased"}
SUMMARIES = {"capabilities", "structs", "spec_constants", "execution_modes"}


def run(*command, given=None):
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)}: {done.stderr.decode()}")
    return done.stdout


def duties(text):
    """For each intrinsic, and each other instruction with a flag: its name and what it asks for."""
    found = []
    for line in text.decode().splitlines():
        match = re.match(r"(?:\s+\S+\s+%\d+ =)?\s+(@?\w+) .*\(([a-z][\w=|, ]*)\)$",
                         line.split("  //")[0])
        if not match or match[1].startswith(("decl", "deref", "load_const", "phi")):
            continue
        asked = set()
        for field in match[2].split(", "):
            key, _, value = field.partition("=")
            if key.endswith("access"):
                asked |= {f"{key}={flag}" for flag in set(value.split("|")) - PROMISES}
            elif key.startswith(("memory_", "execution_")) or field in ("exact", "mediump", "nsw"):
                asked.add(field)
        if asked:
            found.append((match[1], *sorted(asked)))
    return found


def info(report):
    def bare(value):
        if isinstance(value, list):
            return [bare(item) for item in value]
        if not isinstance(value, dict):
            return value
        return {k: bare(v) for k, v in value.items() if k not in ("struct", "variable", "name")}
    return [{key: bare(value) for key, value in entry["info"].items() if key not in SUMMARIES}
            for entry in json.loads(report)["entry_points"]]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.vulkan = seed % 2
        self.variables, self.body = [], []

    def some(self, *flags):
        return [flag for flag in flags if self.random.random() < 0.4]

    def scope(self):
        scopes = ["subgroup", "workgroup", "device"] + ["queue_family"] * self.vulkan
        return "memory_scope=" + self.random.choice(scopes)

    def access(self, propagation, temporal=True):
        """Each access has a variable of its own, which says nothing itself."""
        flags, fields = self.some("volatile", *["non_temporal"] * temporal), []
        if not self.vulkan:
            flags += self.some("coherent")
        elif self.some(propagation):
            flags += [propagation, "non_private"]
            fields.append(self.scope())
        else:
            flags += self.some("non_private")
        return fields + ["access=" + "|".join(flags)] * bool(flags)

    def ordering(self, *directions):
        order = self.some(*directions) or [directions[0]]
        if self.vulkan:
            order += self.some(*({"acquire": "make_visible", "release": "make_available"}[each]
                                 for each in order))
        modes = self.some("buffer", "shared", "image") or ["buffer"]
        return [self.scope(), "memory_semantics=" + "|".join(order),
                "memory_modes=" + "|".join(modes)]

    def place(self, mode):
        n = len(self.variables)
        kind = {"ssbo": "Data", "shared": "uint"}.get(mode, "image<uint, dim=1D, format=r32ui>")
        where = "" if mode == "shared" else f" (set=0, binding={n})"
        self.variables.append(f"decl_var {mode} {kind} v{n}{where}")
        self.body.append(f"%p{n} = deref_var &v{n}")
        if mode != "ssbo":
            return f"%p{n}"
        self.body.append(f"%m{n} = deref_struct &%p{n}->value")
        return f"%m{n}"

    def step(self, n):
        mode = self.random.choice(["ssbo", "shared"])
        x = f"%x{n}"
        code, fields = self.random.choice([
            lambda: (f"%y = @load_deref ({self.place(mode)})", self.access("make_visible")),
            lambda: (f"@store_deref ({self.place(mode)}, {x})", self.access("make_available")),
            lambda: (f"32 %y = @image_deref_load ({self.place('image')}, {x}, %zero, %zero)",
                     ["type=uint", *self.access("make_visible")]),
            lambda: (f"@image_deref_store ({self.place('image')}, {x}, %zero, {x}, %zero)",
                     ["type=uint", *self.access("make_available")]),
            lambda: (f"%y = @deref_atomic ({self.place(mode)}, {x})",
                     self.ordering("acquire", "release") +
                     ([] if self.vulkan else self.some("access=volatile"))),
            lambda: (f"32 %y = @deref_atomic_load ({self.place(mode)})", self.ordering("acquire")),
            lambda: (f"@deref_atomic_store ({self.place(mode)}, {x})", self.ordering("release")),
            lambda: ("@barrier ()", self.ordering("acquire", "release") +
                     self.some("execution_scope=workgroup")),
            lambda: (f"%y = fmul {x}, {x}", self.some("exact", "mediump")),
            lambda: (f"%y = iadd {x}, {x}", self.some("nsw", "mediump")),
        ])()
        self.body.append(code.replace("%y", f"%y{n}") + f" ({', '.join(fields)})" * bool(fields))
        self.body.append(f"%x{n + 1} = ixor {x}, %y{n}" if "%y" in code else f"%x{n + 1} = mov {x}")

    def shader(self, steps=60):
        for n in range(steps):
            self.step(n)
        self.body.append(f"@store_deref ({self.place('ssbo')}, %x{steps})")
        return "\n".join([
            "shader compute main", "execution_mode LocalSize 2 1 1",
            "memory_model " + ("vulkan" if self.vulkan else "glsl450"),
            "decl_struct Data (block) { uint value (offset=0) }", *self.variables,
            "decl_var system_value uint index (builtin=LocalInvocationIndex)", "impl main {",
            "%zero = load_const (0) %i = deref_var &index %x0 = @load_deref (%i)", *self.body,
            "}"]).encode()


def compare(name, text, same):
    module = run("spirnir-opt", "--emit=spv", "-", given=text)
    again = run("spirnir", "-", given=module)
    before, after = duties(text), duties(again)
    if not same(before, after):
        print(f"{name}: lost {set(before) - set(after)}, gained {set(after) - set(before)}")
        return False
    before, after = (info(run("spirnir-opt", "--emit=json", "-", given=ir)) for ir in (text, again))
    if before != after:
        print(f"{name}: the info was {before}, and is {after}")
    return before == after


def main(arguments):
    if not arguments[0].isdigit():
        return [compare(path, run("spirnir", "--passes=driver", path),
                        lambda before, after: set(before) <= set(after)) for path in arguments]
    first, count = map(int, arguments)
    return [compare(f"seed {seed}", run("spirnir-opt", "-", given=Generator(seed).shader()),
                    lambda before, after: len(before) > 20 and before == after)
            for seed in range(first, first + count)]


if __name__ == "__main__":
    sys.exit(0 if all(main(sys.argv[1:])) else 1)
