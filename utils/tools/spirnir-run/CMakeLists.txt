spirnir_add_tool(spirnir-run USES tool translate text passes interpret)
