spirnir_add_library(interpret USES analysis)

# The loops over lanes are to be vectorized and unrolled, and must round each operation by itself.
set_source_files_properties(code/LaneLoops.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;-fno-trapping-math;$<$<CONFIG:Release>:-O3>")
