spirnir_add_tool(spirnir-opt USES tool)
