#!/bin/sh
# compile.sh FOLDER: fills it with two modules of each shader here, one optimized and without names.
set -eu
mkdir -p "$1"
for source in "$(dirname "$0")"/*.*; do
  case $source in
    *.sh) continue ;;
    *.hlsl) language='-D -e main' ;;
    *) language= ;;
  esac
  module=$1/$(basename "$source")
  # shellcheck disable=SC2086
  glslangValidator --quiet --target-env vulkan1.1 $language "$source" -o "$module.spv"
  spirv-opt -O --strip-debug "$module.spv" -o "$module.optimized.spv"
done
