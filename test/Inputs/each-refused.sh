#!/bin/sh
# each-refused.sh FILE FOLDER [OPTION...]
#
# Splits FILE into FOLDER. spirnir-opt must refuse each part, with the error that the part's CHECK
# lines describe. Parts named `before` and `after` are no cases: they are put around each case.
set -eu
file=$1 folder=$2
shift 2
rm -rf "$folder"
split-file "$file" "$folder"
cd "$folder"
touch before after
failed=0
for case in *; do
  if [ "$case" = before ] || [ "$case" = after ]; then continue; fi
  cat before "$case" after >"$case.nir"
  status=0
  spirnir-opt "$@" "$case.nir" >"$case.out" 2>&1 || status=$?
  if [ "$status" != 1 ] || ! FileCheck "$case.nir" <"$case.out"; then
    echo "$case: exit status $status" >&2
    failed=1
  fi
done
exit "$failed"
