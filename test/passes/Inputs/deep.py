"""Prints a shader whose control flow, calls and types all nest as deep as SPIR-V allows."""

DEPTH = 1023
CALLS = 2000
ARRAYS = "int" + "[1]" * 255

print("shader fragment main")
print(f"decl_var shader_temp {ARRAYS} nested = zero")
print("impl main { decl_var function_temp bool flag")
print("%flag = deref_var &flag  %nested = deref_var &nested")
print("loop { %c = @elect")
print("if %c { @store_deref (%flag, %c) " * (DEPTH - 1))
print("@copy_deref (%nested, %nested)  call f0  return")
print("}" * (DEPTH - 1))
print("%stop = @load_deref (%flag)  if %stop { break } } continue { @barrier } }")
for i in range(CALLS):
    print(f"impl f{i} {{ call f{i + 1} }}")
print(f"impl f{CALLS} {{ @demote }}")
