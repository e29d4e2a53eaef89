// Every pass and pipeline, by name.
#include "analysis/memory/VariableAccesses.h"
#include "passes/Registry.h"
#include "passes/clean/CleanPasses.h"
#include "passes/lower/LowerPasses.h"
#include "passes/lower/alu/AluPasses.h"
#include "passes/lower/opengl/OpenGlPasses.h"
#include "passes/lower/target/TargetPasses.h"
#include "passes/optimize/arithmetic/ArithmeticPasses.h"
#include "passes/optimize/flow/FlowPasses.h"
#include "passes/optimize/memory/MemoryPasses.h"
#include "support/FindByName.h"

#include <algorithm>

namespace spirnir {
namespace {

template <bool (*Run)(Shader &)> bool plain(Shader &shader, const PassOptions & /*options*/) {
  return Run(shader);
}

template <bool (*Run)(Shader &, const LoweringOptions &)>
bool lowering(Shader &shader, const PassOptions &options) {
  return Run(shader, options.lowering);
}

template <bool (*Run)(Shader &, const Target *)>
bool optimizing(Shader &shader, const PassOptions &options) {
  return Run(shader, options.target);
}

template <bool (*Run)(Shader &, LocalAccesses &)>
bool onLocals(Shader &shader, const PassOptions & /*options*/) {
  LocalAccesses locals(shader);
  return Run(shader, locals);
}

bool simplifyIfPromising(Shader &shader, const PassOptions &options) {
  return (!options.isClean || mayGainByRules(shader)) && simplify(shader, options.target);
}

/// The row of a pass that does only what a target asks for.
template <bool (*Run)(Shader &, const Target &)>
constexpr Pass forTarget(std::string_view name, std::string_view description) {
  auto run = [](Shader &shader, const PassOptions &options) {
    return options.target && Run(shader, *options.target);
  };
  return {name, description, run, {}, PassTrait::NeedsTarget};
}

// clang-format off
constexpr Pass kPasses[] = {
    {"lower_variable_initializers", "Turns initializers into stores, but for memory that invocations share", plain<lowerVariableInitializers>, Feature::Initializers},
    {"lower_returns", "Removes every return", plain<lowerReturns>, Feature::ControlFlow},
    {"lower_continue_constructs", "Moves each loop's continue construct into its body", plain<lowerContinueConstructs>, Feature::ControlFlow},
    {"inline_functions", "Inlines every call, and removes the functions", plain<inlineFunctions>, Feature::Calls},
    {"remove_hints", "Removes assume and expect", plain<removeHints>, Feature::Hints},
    {"lower_global_vars_to_local", "Makes locals of the private variables that only the entry point uses", plain<lowerGlobalVarsToLocal>, Feature::Privates},
    {"split_var_copies", "Splits copies of aggregates into copies of vectors", plain<splitVarCopies>, Feature::Copies},
    {"lower_var_copies", "Turns copies into loads and stores", plain<lowerVarCopies>, Feature::Copies},
    {"lower_vars_to_ssa", "Turns the parts of locals that are never indexed dynamically into SSA values", plain<lowerVarsToSsa>, Feature::Locals},
    {"resolve_generic_pointers", "Gives a kernel's generic derefs the mode of their origin, where that is known", plain<resolveGenericPointers>, Feature::Kernel},
    {"copy_prop", "Reads past movs, vecs and casts that change nothing", plain<propagateCopies>},
    {"constant_folding", "Evaluates ALU ops on constants", plain<foldConstants>},
    {"cse", "Replaces an instruction by an equal one that dominates it", plain<eliminateCommonSubexpressions>},
    {"remove_phis", "Removes phis that have only one value", plain<removeTrivialPhis>},
    {"dce", "Removes instructions that no effect depends on", plain<removeDeadCode>},
    {"dead_cf", "Removes unreachable code, and ifs and loops that decide nothing", plain<removeDeadControlFlow>},
    {"remove_dead_variables", "Removes local and private variables that nothing names", plain<removeDeadVariables>},
    {"optimize", "Does copy_prop, constant_folding, cse, remove_phis, dce, dead_cf and remove_dead_variables at once", plain<optimize>, {}, PassTrait::Cleans},

    // Arithmetic
    {"simplify", "As optimize, with the algebraic rules, known bits and ranges in the same walk", simplifyIfPromising, {}, PassTrait::Cleans},
    {"propagate_invariant", "Marks as exact the arithmetic that an invariant output depends on", plain<propagateInvariant>, Feature::InvariantOutputs},
    {"shrink_vectors", "Computes and loads only the components that are needed", plain<shrinkVectors>},

    // Loops and ifs
    {"remove_jumps", "Turns continues, and the breaks of loops that never repeat, into ifs", plain<removeJumps>, Feature::ControlFlow},
    {"propagate_conditions", "Makes a condition a constant in the code that it guards", plain<propagateConditions>, Feature::ControlFlow},
    {"merge_ifs", "Merges an if into the one before it that decides its way", plain<mergeIfs>, Feature::ControlFlow},
    {"flatten_ifs", "Turns cheap ifs into selects, and joins nested ifs and ifs that only leave", optimizing<flattenIfs>, Feature::ControlFlow},
    {"conditional_discard", "Turns an if that only discards into terminate_if or demote_if", optimizing<makeDiscardsConditional>, Feature::ControlFlow},
    {"lower_conditional_discard", "Turns terminate_if and demote_if into ifs", plain<lowerConditionalDiscards>},
    {"unroll_loops", "Unrolls the loops whose trips have a small bound", plain<unrollLoops>, Feature::ControlFlow},
    {"hoist_invariants", "Moves what is the same on every trip out of its loop", plain<hoistInvariants>, Feature::ControlFlow},

    // Memory
    {"forward_loads", "Replaces loads by what earlier accesses left or found, and removes stores that change nothing", lowering<forwardLoads>},
    {"remove_dead_stores", "Removes stores that nothing can read, and joins stores to parts of one vector", lowering<removeDeadStores>},
    {"optimize_memory", "Does forward_loads and remove_dead_stores at once", lowering<optimizeMemory>},
    {"promote_outputs", "Keeps outputs that are read back or stored repeatedly in SSA values until the end", plain<promoteOutputs>, Feature::ControlFlow},
    {"split_array_vars", "Cuts locals down to the arrays, elements and components that dynamic indices need", onLocals<splitArrayVars>},
    {"forward_array_copies", "Reads the original of a local array that only copies read-only memory", onLocals<forwardArrayCopies>},
    {"promote_constant_arrays", "Turns local arrays of constants into read-only data", onLocals<promoteConstantArrays>},
    {"forward_matrix_copies", "Removes copies between the locals that hold cooperative matrices", plain<forwardMatrixCopies>},
    {"optimize_arrays", "Does the four passes above, and turns the smallest arrays into selects", optimizing<optimizeArrays>, Feature::Arrays},

    // Lowering
    {"lower_uniforms_to_ubo", "Turns OpenGL's loose uniforms into a uniform buffer", plain<lowerUniformsToUbo>},
    {"lower_atomics_to_ssbo", "Turns OpenGL's atomic counters into storage buffers", plain<lowerAtomicsToSsbo>},
    {"lower_system_values", "Reads system values with intrinsics", plain<lowerSystemValues>},
    {"lower_io", "Reaches inputs and outputs by driver location", lowering<lowerIo>},
    {"lower_descriptors", "Turns sets and bindings into buffer indices and handles", lowering<lowerDescriptors>},
    {"lower_explicit_io", "Reaches buffers, push constants, shared and scratch memory by offset or address", lowering<lowerExplicitIo>},
    {"lower_alu_to_scalar", "Splits ALU ops into single components", lowering<lowerAluToScalar>},
    {"lower_phis_to_scalar", "Splits phis into single components", plain<lowerPhisToScalar>},
    forTarget<lowerAlu>("lower_alu", "Replaces each ALU op that the target lacks by its definition"),
    forTarget<fuseMultiplyAdds>("fuse_multiply_add", "Joins a product and a sum, where contraction is allowed and the target asks"),
    forTarget<lowerBoolToInt32>("lower_bool_to_int32", "Holds booleans in 32 bits, if the target asks"),
    forTarget<keepBoolAsInt32>("keep_bool_as_int32", "As lower_bool_to_int32, for a shader that has been through it before"),
    forTarget<lowerIoToTemporaries>("lower_io_to_temporaries", "Reads inputs once at the start, and writes outputs once at the end"),
    forTarget<combineClipCullDistances>("combine_clip_cull_distances", "Has lower_io put the clip and cull distances in one array, four to a slot"),
    forTarget<lowerIndirectDerefs>("lower_indirect_derefs", "Turns dynamic indices into small locals, inputs and outputs into selects"),
    forTarget<lowerTex>("lower_tex", "Removes projection, offsets, gradients, cubes and size queries of higher levels"),
    forTarget<lowerComputeSystemValues>("lower_compute_system_values", "Computes invocation and subgroup IDs from one another"),
    forTarget<lowerSubgroups>("lower_subgroups", "Builds subgroup operations from ballots and shuffles of single words"),
    forTarget<mergeMemoryAccesses>("merge_memory_accesses", "Joins neighbouring loads, and stores"),
    forTarget<splitMemoryAccesses>("split_memory_accesses", "Splits loads and stores to the sizes and alignments that the target has"),
    forTarget<rematerialize>("rematerialize", "Makes what costs nothing again in each block that uses it"),
    forTarget<sinkInstrs>("sink", "Moves cheap instructions down to their first use"),
    {"convert_from_ssa", "Replaces phis with registers", plain<convertFromSsa>},
};
// clang-format on
static_assert(std::size(kPasses) <= kMaxPasses);

/// A name that is not in the table does not compile.
template <class... Names> consteval auto steps(Names... names) {
  return std::array{&kPasses[std::ranges::find(kPasses, names, &Pass::name) - kPasses]...};
}

template <size_t N, size_t M>
consteval auto operator+(std::array<const Pass *, N> first, std::array<const Pass *, M> second) {
  std::array<const Pass *, N + M> all{};
  std::ranges::copy(second, std::ranges::copy(first, all.begin()).out);
  return all;
}

constexpr auto kIntoSsa = steps("lower_variable_initializers", "lower_returns", "inline_functions",
                                "lower_global_vars_to_local", "lower_var_copies",
                                "lower_vars_to_ssa", "resolve_generic_pointers");

constexpr auto kDriver = steps("remove_hints") + kIntoSsa + steps("optimize");

// clang-format off
constexpr auto kPerformance = kIntoSsa + steps(
    "propagate_invariant", "simplify", "remove_hints",

    // Loops and ifs
    "remove_jumps", "merge_ifs", "propagate_conditions", "flatten_ifs", "unroll_loops", "simplify",
    "remove_jumps", "merge_ifs",

    // Memory
    "optimize_arrays", "promote_outputs", "optimize_memory", "hoist_invariants", "simplify",

    // What memory passes uncover in loops and ifs
    "remove_jumps", "merge_ifs", "propagate_conditions", "unroll_loops", "simplify",
    "remove_jumps", "flatten_ifs", "conditional_discard", "hoist_invariants", "shrink_vectors",
    "simplify", "keep_bool_as_int32");

constexpr auto kBackend = kDriver + steps(
    "lower_io_to_temporaries", "combine_clip_cull_distances", "lower_indirect_derefs", "lower_tex",
    "lower_system_values", "lower_compute_system_values", "lower_subgroups",
    "lower_io", "lower_descriptors", "lower_explicit_io",
    "merge_memory_accesses", "split_memory_accesses",
    "lower_alu_to_scalar", "lower_phis_to_scalar",
    "optimize", "lower_alu", "fuse_multiply_add", "lower_bool_to_int32",
    "rematerialize", "sink");
// clang-format on

constexpr Pipeline kPipelines[] = {
    {"driver", "One function in SSA form, cleaned up; derefs and the interface stay", kDriver},
    {"performance", "As driver, then optimized; what was not lowered is still not", kPerformance,
     kIntoSsa.size()},
    {"backend",
     "As driver, then offsets, locations and scalar ALU ops in place of derefs and vectors",
     kBackend},
};

} // namespace

const Pass *findPass(std::string_view name) { return findByName<kPasses, &Pass::name>(name); }

std::span<const Pass> allPasses() { return kPasses; }
std::span<const Pipeline> allPipelines() { return kPipelines; }

} // namespace spirnir
