"""Extreme shapes of IR text, read and printed on a small stack."""

import resource
import subprocess


def opt(text, *flags):
    def small_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (256 << 10, 256 << 10))

    return subprocess.run(["spirnir-opt", *flags], input=text, capture_output=True, text=True,
                          preexec_fn=small_stack)


def shader(declarations="", body=""):
    return f"shader compute main\n{declarations}\nimpl main {{ {body} }}"


def nested_ifs(n):
    return shader(body="%c = load_const (true) " + "if %c { " * n + "} " * n)


def nested_pointers(n):
    return shader("decl_var shader_temp " + "ptr<shared, " * n + "int" + ">" * n + " x")


def nested_initializer(n):
    return shader("decl_var shader_temp int" + "[1]" * n + " x = " + "{" * n + "7" + "}" * n)


def doubling_initializer(n):
    return shader("decl_struct S0 { int x } decl_const S0 $0 = {7}" + "".join(
        f"decl_struct S{i + 1} {{ S{i} a S{i} b }} decl_const S{i + 1} ${i + 1} = {{${i}, ${i}}}"
        for i in range(n)) + f"decl_var shader_temp S{n} x = ${n}")


def long_chain(n):
    return shader("decl_var shared int x", "%i = load_const (1) %0 = deref_var &x " + "".join(
        f"%{i + 1} = deref_ptr_as_array &%{i}[%i] " for i in range(n)))


def deep_type(n):
    return shader("decl_var shared int" + "[1]" * n + " x",
                  "".join(f"%{i} = deref_var &x " for i in range(n)))


def long_name(n):
    return shader(f"decl_var shared int x named {'x' * n}",
                  "".join(f"%{i} = deref_var &x " for i in range(n)))


for shape, n in [(nested_ifs, 4096), (nested_pointers, 512), (nested_initializer, 512),
                 (doubling_initializer, 500), (long_chain, 2000), (deep_type, 512),
                 (long_name, 2000)]:
    half, whole = opt(shape(n // 2)), opt(shape(n))
    assert (half.returncode, whole.returncode) == (0, 0), (shape, half.stderr, whole.stderr)
    assert len(whole.stdout) < 2.2 * len(half.stdout), shape
    assert opt(half.stdout).stdout == half.stdout, shape

for text, flags, limit in [(nested_ifs(4097), [], "control-flow-nesting"),
                           (nested_pointers(50000), [], "type-nesting"),
                           (nested_initializer(513), [], "type-nesting"),
                           (shader(), ["--limit=module-bytes=10"], "module-bytes"),
                           (long_chain(2000), ["--limit=memory-bytes=50000"], "memory-bytes"),
                           (shader() * 100, ["--limit=memory-bytes=50000"], "memory-bytes")]:
    result = opt(text, *flags)
    assert result.returncode == 1 and limit in result.stderr, (limit, result.stderr)
