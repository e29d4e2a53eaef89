# Copies the object IN to OUT, with only the symbols global that the shared library exports.
#
# A program that includes our headers defines their inline functions and variables again. Ours have
# left their section groups, so they would clash with those unless they are local or weak.

# GCC's "unique" symbols can be made local only once they are weak. They are named one by one, since
# a pattern would also weaken references, which then would not pull anything out of an archive.
execute_process(COMMAND ${NM} --portability --defined-only ${IN}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+ u " unique "${symbols}")
list(TRANSFORM unique REPLACE " u " "\n")
# objcopy refuses an empty list.
file(WRITE ${OUT}.weak "# The unique symbols\n" ${unique})

execute_process(COMMAND ${OBJCOPY} --weaken-symbols=${OUT}.weak ${IN} ${OUT}
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --localize-hidden --wildcard
                        -G spirnir_* -G _ZN7spirnir* -G _ZNK7spirnir* ${OUT}
  COMMAND_ERROR_IS_FATAL ANY)
