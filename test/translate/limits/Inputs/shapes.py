"""Prints the lines of a module of the given shape and size, for complete.py."""

import sys


def ifs(n):
    for i in range(n):
        yield (f"OpSelectionMerge %m{i} None\nOpBranchConditional %p %t{i} %m{i}\n"
               f"%t{i} = OpLabel\nOpStore %out %x")
    for i in reversed(range(n)):
        yield f"OpBranch %m{i}\n%m{i} = OpLabel"


def switches(n):
    for i in range(n):
        yield f"OpSelectionMerge %m{i} None\nOpSwitch %x %m{i} 1 %t{i}\n%t{i} = OpLabel"
    yield "OpStore %out %x"
    for i in reversed(range(n)):
        yield f"OpBranch %m{i}\n%m{i} = OpLabel"


def loops(n):
    for i in range(n):
        yield (f"OpBranch %h{i}\n%h{i} = OpLabel\nOpLoopMerge %m{i} %c{i} None\n"
               f"OpBranchConditional %p %t{i} %m{i}\n%t{i} = OpLabel\nOpStore %out %x")
    for i in reversed(range(n)):
        yield f"OpBranch %c{i}\n%c{i} = OpLabel\nOpBranch %h{i}\n%m{i} = OpLabel"


def structs(n, members=1):
    yield "%S0 = OpTypeStruct" + " %uint" * (members == 1)
    for i in range(n - 1):
        yield f"%S{i + 1} = OpTypeStruct" + f" %S{i}" * members
    for name in "ab":
        yield f"%{name} = OpVariable %Workgroup_S{n - 1} Workgroup"
    yield f"%value = OpLoad %S{n - 1} %a\nOpStore %b %value"


def doubling_structs(n):
    return structs(n, members=2)


def null_array(n):
    yield f"%A = OpTypeArray %uint %uint_{n}\n%none = OpConstantNull %A"
    yield "%a = OpVariable %Private_A Private\nOpStore %a %none"


def doubling_calls(n):
    yield f"%call = OpFunctionCall %void %f{n}"
    for i in range(n + 1):
        yield f"%f{i} = OpFunction %void None %fn\n%top{i} = OpLabel\nOpStore %out %uint_1"
        yield from (f"%{name}{i} = OpFunctionCall %void %f{i - 1}" for name in "ab" if i)
        yield "OpReturn\nOpFunctionEnd"


def constant_chain(n):
    yield "%c0 = OpSpecConstant %uint 0"
    yield from (f"%c{i + 1} = OpSpecConstantOp %uint IAdd %c{i} %uint_1" for i in range(n))
    yield f"OpStore %out %c{n}"


print("OpExecutionMode %main LocalSize 1 1 1")
print("\n".join(globals()[sys.argv[1]](int(sys.argv[2]))))
