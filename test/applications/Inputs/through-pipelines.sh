#!/bin/sh
# through-pipelines.sh MODULE...
set -eux
for module; do
  spirnir --passes=driver,lower_alu_to_scalar,performance --emit=spv "$module" -o "$module.out"
  spirv-val --target-env vulkan1.3 "$module.out"
  spirnir --passes=performance,backend,performance "$module" -o "$module.nir"
  spirnir-opt "$module.nir" | cmp - "$module.nir"
done
