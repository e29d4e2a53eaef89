spirnir_add_tool(spirnir USES tool translate spirv)
