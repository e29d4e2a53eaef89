#!/bin/sh
# compile.sh FOLDER: fills it with two modules of each shader here, one optimized and without names.
set -eu
mkdir -p "$1"
for source in "$(dirname "$0")"/*.*; do
  case $source in
    *.sh) continue ;;
    *.hlsl) options='--target-env vulkan1.1 -D -e main' ;;
    *.rgen | *.task) options='--target-env vulkan1.2' ;;
    *) options='--target-env vulkan1.1' ;;
  esac
  module=$1/$(basename "$source")
  # shellcheck disable=SC2086
  glslangValidator --quiet $options "$source" -o "$module.spv"
  spirv-opt -O --strip-debug "$module.spv" -o "$module.optimized.spv"
done
