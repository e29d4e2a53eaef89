#!/bin/sh
# Lists the names that scripts use: each tool's flags with their values, then passes and pipelines.
for tool in spirnir spirnir-opt spirnir-run spirnir-stress; do
  $tool --help | awk -v tool=$tool '
    /^  -/ { flag = $1; sub(/=.*/, "", flag); print tool, flag }
    /^    =[a-z]/ { print tool, flag $1 }'
done
spirnir-opt --list-passes | awk '/^  [a-z]/ { print "pass", $1 }'
