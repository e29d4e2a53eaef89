#!/bin/sh
# validated.sh FILE [OPTION...]
#
# Saves the module on standard input as FILE, validates it for the oldest Vulkan that has its
# version of SPIR-V, and disassembles it. The options go to the validator.
set -eu
file=$1
shift
cat >"$file"
case $(od -An -tu1 -j5 -N1 "$file" | tr -d ' ') in
0) vulkan=1.0 ;;
1 | 2 | 3) vulkan=1.1 ;;
4 | 5) vulkan=1.2 ;;
*) vulkan=1.3 ;;
esac
spirv-val --target-env "vulkan$vulkan" "$@" "$file"
spirv-dis --no-indent "$file"
