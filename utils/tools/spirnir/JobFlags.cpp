/// The options that say how to translate, as opposed to what to write.

#include "Job.h"

#include "spirv/Grammar.h"
#include "tool/Capture.h"
#include "tool/EnvironmentFlag.h"
#include "tool/LimitFlag.h"
#include "tool/PassFlags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

#include <bit>

namespace cl = llvm::cl;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace spirnir::tool {
namespace {

const cl::cat category(optionCategory());

cl::opt<std::string> entryFlag("e", category, cl::value_desc("NAME"),
                               cl::desc("Translate only the entry points of this name"));
cl::opt<std::string> stageFlag("s", category, cl::value_desc("STAGE"),
                               cl::desc("Translate only the entry points of this stage"));
cl::list<std::string>
    specFlags("spec", category, cl::CommaSeparated, cl::value_desc("ID=VALUE"),
              cl::desc("Set a specialization constant to a number, true, false or hex:BYTES"));
EnvironmentFlag environmentFlag;
PassFlags passFlags;
LimitFlag limitFlag;
cl::opt<bool> strictFlag("strict", category, cl::desc("Make warnings errors"));
cl::opt<bool> validateFlag("validate", category,
                           cl::desc("Run SPIRV-Tools' validator on the input first"));
cl::list<std::string> capabilityFlags("capabilities", category, cl::CommaSeparated,
                                      cl::value_desc("A,B"),
                                      cl::desc("Refuse the capabilities that are not listed"));
cl::opt<uint32_t> maxInputsFlag("max-input-locations", category, cl::init(kNone),
                                cl::value_desc("N"), cl::desc("Refuse inputs past N locations"));
cl::opt<uint32_t> maxOutputsFlag("max-output-locations", category, cl::init(kNone),
                                 cl::value_desc("N"), cl::desc("Refuse outputs past N locations"));
cl::opt<uint32_t> subgroupSizeFlag("subgroup-size", category, cl::value_desc("N"),
                                   cl::desc("Make SubgroupSize this constant"));
cl::opt<bool> viewIndexFlag("view-index-is-input", category,
                            cl::desc("Make a fragment shader's ViewIndex a flat input"));

/// Decimal, or hexadecimal after "0x". A leading zero does not mean octal.
bool parseUnsigned(StringRef text, uint64_t &value) {
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  return !text.getAsInteger(radix, value);
}

std::optional<Specialization> parseSpecialization(StringRef flag) {
  using Kind = Specialization::Kind;
  auto [idText, text] = flag.split('=');
  uint32_t id = 0;
  if (idText.getAsInteger(10, id) || text.empty())
    return std::nullopt;
  if (text.consume_front("hex:"))
    return specializationFromHex(id, text);
  if (text == "true" || text == "false")
    return Specialization{.id = id, .kind = Kind::Unsigned, .bits = text == "true"};

  uint64_t integer = 0;
  if (parseUnsigned(text, integer))
    return Specialization{.id = id, .kind = Kind::Unsigned, .bits = integer};
  // "-0" is left for a float, where the sign counts.
  if (text.starts_with("-") && parseUnsigned(text.drop_front(), integer) && integer != 0 &&
      integer <= uint64_t{1} << 63)
    return Specialization{.id = id, .kind = Kind::Signed, .bits = -integer};
  if (double real = 0; llvm::to_float(text, real))
    return Specialization{.id = id, .kind = Kind::Real, .bits = std::bit_cast<uint64_t>(real)};
  return std::nullopt;
}

Error usage(const llvm::Twine &message) { return fail(Status::Usage, "", message); }

Error readSelection(Options &options) {
  if (entryFlag.getNumOccurrences())
    options.entryPoint = entryFlag;
  options.stage = fromName<Stage>(stageFlag);
  if (stageFlag.getNumOccurrences() && !options.stage)
    return usage("-s " + stageFlag + " is not one of " +
                 llvm::join(std::vector<StringRef>(std::begin(EnumNames<Stage>::all),
                                                   std::end(EnumNames<Stage>::all)),
                            ", "));
  for (const std::string &flag : specFlags) {
    std::optional<Specialization> value = parseSpecialization(flag);
    if (!value)
      return usage("--spec=" + flag + " is not ID=VALUE, where VALUE is a number, true, false, " +
                   "or hex: and 1 to 8 little-endian bytes");
    options.specializations.push_back(*value);
  }
  return Error::success();
}

Error readDevice(Options &options) {
  options.maxInputLocations = maxInputsFlag;
  options.maxOutputLocations = maxOutputsFlag;
  options.subgroupSize = subgroupSizeFlag;
  if (subgroupSizeFlag.getNumOccurrences() &&
      (!std::has_single_bit(options.subgroupSize) || options.subgroupSize > 128))
    return usage("--subgroup-size takes a power of two up to 128");
  options.viewIndexIsInput = viewIndexFlag;
  if (!capabilityFlags.empty())
    options.capabilities.emplace();
  for (const std::string &flag : capabilityFlags) {
    std::optional<spv::Capability> capability = spv::fromName<spv::Capability>(flag);
    if (!capability)
      return usage("--capabilities: '" + flag + "' is not a capability; see --list-capabilities");
    options.capabilities->push_back(static_cast<uint32_t>(*capability));
  }
  return Error::success();
}

} // namespace

Expected<Job> jobFromFlags() {
  Job job{.options = {.strict = strictFlag},
          .environment = environmentFlag.get(),
          .validate = validateFlag};
  if (Error error = passFlags.get().moveInto(job.passes))
    return error;
  if (Error error = readSelection(job.options))
    return error;
  if (Error error = readDevice(job.options))
    return error;
  if (Error error = limitFlag.get().moveInto(job.options.limits))
    return error;
  return job;
}

} // namespace spirnir::tool
