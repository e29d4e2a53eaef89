#!/bin/sh
# same-results.sh FILE.nir
#
# The shader computes constants. It must store the same ones after a trip through valid SPIR-V.
set -eu
ir=$1
# What each store writes, as bits: the comments and the other instructions may differ.
stored() {
  sed -n 's/.*@store_deref (%[0-9]*, %[0-9]* \((.*)\)) (wrmask.*/\1/p'
}
spirnir-opt --emit=spv "$ir" | sh "$(dirname "$0")/validated.sh" "$ir.spv" >"$ir.spvasm"
spirnir-opt --passes=driver "$ir" | stored >"$ir.direct"
spirnir --passes=driver "$ir.spv" | stored >"$ir.written"
test "$(grep -c @store_deref\ \(%m "$ir")" = "$(wc -l <"$ir.direct")"
diff "$ir.direct" "$ir.written"
