#!/bin/sh
# every-layer.sh FILE PREFIX [EXECUTION_MODEL]
#
# Prints the IR of FILE, which is GLSL or lines for complete.py, after taking it through every layer:
# it must be valid, survive the text form and `backend`, and come back as valid SPIR-V with and
# without `driver`.
set -eu
file=$1 out=$2
env="--target-env vulkan1.3"
case $file in
*.spvasm)
  python3 "$(dirname "$0")/complete.py" "$file" "${3-GLCompute}" | spirv-as $env -o "$out.spv" - ;;
*) glslangValidator --quiet $env "$file" -o "$out.spv" >&2 ;;
esac
spirv-val $env "$out.spv"
spirnir --strict "$out.spv" -o "$out.nir"
spirnir-opt "$out.nir" | diff "$out.nir" - >&2
for passes in "" --passes=driver; do
  spirnir-opt $passes --emit=spv "$out.nir" -o "$out.back.spv"
  spirv-val $env "$out.back.spv"
  spirnir --strict "$out.back.spv" -o "$out.back.nir"
done
spirnir-opt --passes=backend "$out.nir" -o "$out.lowered.nir"
cat "$out.nir"
