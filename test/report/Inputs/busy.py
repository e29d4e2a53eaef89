"""Prints a shader in which one value has many uses, and one line is very long."""

print("#version 450")
print("layout(location = 0) in float gain;")
print("layout(location = 0) out float sum;")
print("//" + (" hay" * 600 + " needle.") * 2)
print("void main() {")
print("  sum += gain;\n" * 150 + "}")
