#!/bin/sh
# each-module-refused.sh FILE FOLDER
#
# Splits FILE into FOLDER. Each part is named CASE.EXECUTION_MODEL and holds lines for complete.py,
# after those of the part `before`. spirnir must refuse it with the error of its CHECK lines.
set -eu
inputs=$(cd "$(dirname "$0")" && pwd)
rm -rf "$2"
split-file "$1" "$2"
cd "$2"
touch before
failed=0
for case in *.*; do
  cat before "$case" >lines
  python3 "$inputs/complete.py" lines "${case#*.}" | spirv-as --target-env vulkan1.3 -o module -
  status=0
  spirnir module >output 2>&1 || status=$?
  if [ "$status" != 1 ] || ! FileCheck "$case" <output; then
    echo "$case: exit status $status" >&2
    failed=1
  fi
done
exit "$failed"
