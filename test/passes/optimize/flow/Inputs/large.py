"""Prints a shader that is at or past a bound of the passes on loops and ifs."""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
print("shader compute main  impl main { %c = @elect")
if shape == "switch":
    print("loop {", "if %c { @barrier  break } " * size, "break }")
elif shape == "flags":
    print("loop {", "if %c { " * size, "break", "} @barrier " * size, "break }")
else:
    print("%zero = load_const (0)  %one = load_const (1)  %end = load_const (16)")
    for i in range(size):
        print(f"if %c {{ }} block before{i}: loop (unroll=always) {{")
        print(f"%i{i} = phi (before{i}: %zero, latch{i}: %next{i})")
        print(f"%more{i} = ult %i{i}, %end  if %more{i} {{ }} else {{ break }}")
    print("@barrier")
    for i in reversed(range(size)):
        print(f"}} continue {{ block latch{i}: %next{i} = iadd %i{i}, %one }}")
print("}")
