"""Turns the lines that a test is about into a whole module, so that tests stay short.

usage: complete.py FILE [EXECUTION_MODEL]

The lines may come in any order of sections. Those that belong in a function are the body of main,
up to the first OpFunction. These need no declaration:

  %uint %vec4 %dvec3 %mat4 ...   scalar, vector and matrix types
  %Output_vec4                   a pointer type: storage class, then pointee
  %uint_3 %int_n1 %float_2       constants; %true and %false
  %x %y, %p %q                   two integers and two booleans that are known only at run time
  %out                           an integer variable to store to

A Kernel has only unsigned integers, and its main takes %data, a pointer to uints in global memory.

Variables, structs and functions are named after their IDs, and main lists every global variable.
"""

import re
import sys

SCALARS = {"void": "Void", "bool": "Bool", "int": "Int 32 1", "uint": "Int 32 0",
           "ulong": "Int 64 0", "ushort": "Int 16 0", "uchar": "Int 8 0", "half": "Float 16",
           "float": "Float 32", "double": "Float 64"}
COMPONENTS = {"": "float", "i": "int", "u": "uint", "b": "bool", "d": "double"}
UNKNOWNS = {"x": "uint", "y": "uint", "p": "bool", "q": "bool"}
SECTIONS = ["Capability", "Extension", "ExtInstImport", "MemoryModel", "EntryPoint",
            "ExecutionMode", "String|Source", "Name|MemberName", r"\w*Decorat"]
KERNEL_CAPABILITIES = ["Kernel", "Addresses", "Linkage", "GenericPointer", "Groups", "Vector16",
                       "Int8", "Int16", "Int64", "Float16", "Float64"]
GLOBAL = r"Type|Constant|SpecConstant|(Untyped)?Variable\w* \S+ (?!Function)"


def implicit(name, model):
    if name in SCALARS:
        return f"OpType{SCALARS[name]}"
    if name in ("true", "false"):
        return f"OpConstant{name.title()} %bool"
    if name == "out":
        return "OpVariable %Private_uint Private"
    if name == "fn":
        return "OpTypeFunction %void" + " %CrossWorkgroup_uint" * (model == "Kernel")
    if match := re.fullmatch(r"([iubd]?)vec(\d)", name):
        return f"OpTypeVector %{COMPONENTS[match[1]]} {match[2]}"
    if match := re.fullmatch(r"mat(\d)", name):
        return f"OpTypeMatrix %vec{match[1]} {match[1]}"
    if match := re.fullmatch(r"([a-z]+)_(n?\d+)", name):
        return f"OpConstant %{match[1]} {match[2].replace('n', '-')}"
    if match := re.fullmatch(r"([A-Z][A-Za-z]+)_(\w+)", name):
        return f"OpTypePointer {match[1]} %{match[2]}"
    if match := re.fullmatch(r"(\w)Source", name):
        return f"OpVariable %Private_{UNKNOWNS[match[1]]} Private"
    return None


def complete(text, model):
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith(";")]
    defined = set(re.findall(r"%(\w+) *=", "\n".join(lines)))
    used = set(re.findall(r"%(\w+)", "\n".join(lines))) - defined
    sections = [[] for _ in SECTIONS]
    declarations, body, functions = [], [], []

    def declare_operands(line):
        for name in re.findall(r"%(\w+)", line):
            if name not in defined and (definition := implicit(name, model)):
                defined.add(name)
                declare_operands(definition)
                declarations.append(f"%{name} = {definition}")

    for line in lines:
        section = next((i for i, ops in enumerate(SECTIONS)
                        if re.match(rf"(%\w+ *= *)?Op({ops})", line)), None)
        if section is not None:
            sections[section].append(line)
        elif re.search(rf"Op({GLOBAL})", line):
            declare_operands(line)
            declarations.append(line)
        else:
            (functions if functions or "OpFunction " in line else body).append(line)
    if "main" not in defined:
        if not body or not re.search("Op(Return|Branch|Kill|Unreachable|Abort)", body[-1]):
            body.append("OpReturn")
        loads = [f"%{name} = OpLoad %{kind} %{name}Source"
                 for name, kind in UNKNOWNS.items() if name in used]
        local = [line for line in body if "OpVariable" in line]
        parameters = ["%data = OpFunctionParameter %CrossWorkgroup_uint"] * (model == "Kernel")
        body = ["%main = OpFunction %void None %fn", *parameters, "%entry = OpLabel", *local,
                *loads, *(line for line in body if line not in local), "OpFunctionEnd"]
    for line in sum(sections, []) + body + functions:
        declare_operands(line)

    code = "\n".join(declarations + body + functions)
    variables = re.findall(r"(%\w+) *= *Op(?:Untyped)?Variable", "\n".join(declarations))
    if model == "Kernel":
        sections[0] += [f"OpCapability {name}" for name in KERNEL_CAPABILITIES]
        sections[3] = sections[3] or ["OpMemoryModel Physical64 OpenCL"]
    else:
        sections[0].append("OpCapability Shader")
        sections[3] = sections[3] or ["OpMemoryModel Logical GLSL450"]
    sections[4] = sections[4] or [f'OpEntryPoint {model} %main "main" ' + " ".join(variables)]
    sections[7] += [f'OpName %{name} "{name}"' for name in re.findall(
        r"%(\w+) *= *Op(?:(?:Untyped)?Variable|TypeStruct|Function )", code)]
    return "\n".join([*sum(sections, []), code])


with open(sys.argv[1], encoding="utf-8") as source:
    print(complete(source.read(), sys.argv[2] if len(sys.argv) > 2 else "GLCompute"))
