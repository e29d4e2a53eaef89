# How every target of the project is compiled and linked.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The standard headers cost more than most of our files, and handlers inline their collaborators.
set(CMAKE_UNITY_BUILD ${SPIRNIR_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initializers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Clang warns about what libstdc++ 12 itself calls for std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# Nobody may replace an exported function, so calls to one can be direct and inlined.
add_compile_options(-fno-semantic-interposition)
# The many short calls into the C library skip the jump through a stub.
add_compile_options(-fno-plt)
# A handler is short and is reached by an indirect call: it should span few cache lines.
add_compile_options($<$<CONFIG:Release>:-falign-functions=64>)
# LLVM Support names z3, zlib and zstd, which the parts in use never call.
add_compile_options(-ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

# For the libraries marked HOT, and for linking the shared library from their objects. The inlining
# pays. Most loops here take a few trips, and copies of them only fill the cache.
set(spirnir_lto_flags "")
if(SPIRNIR_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release)
  set(spirnir_lto_flags -O3 -flto=auto
                        -fno-tree-vectorize -fno-unswitch-loops -fno-peel-loops -fno-split-loops)
endif()
# The command that leaves only machine code in an object or an archive.
set(spirnir_strip_lto ${CMAKE_OBJCOPY} --wildcard -R .gnu.lto_* -R .gnu.debuglto_*)

if(SPIRNIR_SANITIZE)
  # The check of virtual calls needs a runtime that the C programs among the tests do not link.
  add_compile_options(-fsanitize=${SPIRNIR_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SPIRNIR_SANITIZE})
endif()

if(SPIRNIR_PROFILE STREQUAL generate)
  add_compile_options(-fprofile-generate)
  add_link_options(-fprofile-generate)
elseif(SPIRNIR_PROFILE STREQUAL use)
  # What the training never ran, the tools among it, is optimized as usual and not for size.
  add_compile_options(-fprofile-use -fprofile-partial-training -Wno-missing-profile)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # All that the training ran counts as hot. Inlining it pays, but other copies of it do not: a
    # small module runs more code than the first-level cache holds.
    set(guided --param=hot-bb-count-ws-permille=1000 -fno-unroll-loops -fno-tracer
               --param=max-inline-insns-auto=100 --param=max-inline-insns-single=400
               --param=large-function-growth=400 --param=large-stack-frame-growth=4000)
    # Where the making of an instruction is inlined, GCC takes its trailing operands to be out of
    # bounds.
    list(APPEND guided -Wno-stringop-overflow)
    # Once it knows the usual size, GCC clears a table with `rep stos`, and memset is quicker.
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
      list(APPEND guided -mstringop-strategy=libcall)
    endif()
    add_compile_options(${guided})
    # At link time it says the same of a loop over the components of what is always a scalar.
    add_link_options(${guided} -Wno-stringop-overread)
  endif()
elseif(SPIRNIR_PROFILE)
  message(FATAL_ERROR "SPIRNIR_PROFILE is generate, use or empty, not ${SPIRNIR_PROFILE}")
endif()

if(SPIRNIR_FAST_REBUILD)
  find_program(SPIRNIR_CCACHE ccache)
  if(SPIRNIR_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SPIRNIR_CCACHE})
  endif()
  if(EXISTS ${LLVM_TOOLS_BINARY_DIR}/ld.lld)
    add_link_options(-B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
  endif()
endif()
