spirnir_add_tool(spirnir-stress USES tool spirv translate passes emit interpret)
