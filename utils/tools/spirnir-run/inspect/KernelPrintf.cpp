#include "KernelPrintf.h"
#include "DebugPrintf.h"

#include "ir/Kernels.h"
#include "tool/Tool.h"

#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

namespace spirnir::runner {
namespace {

/// What OpenCL's full profile asks of a device.
constexpr uint32_t kPrintfCapacity = 1 << 20;

/// The kernel could have written anything there. Past its end, a record reads as zeros.
class PrintfRecord {
public:
  PrintfRecord(const Shader &shader, llvm::ArrayRef<uint8_t> bytes)
      : strings_(shader.printfStrings()), words_(bytes, /*IsLittleEndian=*/true, 0) {}

  // What is no conversion, or has no argument left, is printed as it stands.
  void print(llvm::raw_ostream &os) {
    static const llvm::Regex kConversion(
        R"(^(%[-+ #0]{0,5}[0-9]{0,3}(\.[0-9]{0,3})?)(v[0-9]+)?(hh|hl|h|l)?([diouxXaAeEfFgGcsp]))");
    for (llvm::StringRef format = string(); !format.empty();) {
      llvm::SmallVector<llvm::StringRef, 6> parts;
      if (format.consume_front("%%")) {
        os << '%';
      } else if (format[0] == '%' && words_.isValidOffset(at_) &&
                 kConversion.match(format, &parts)) {
        printArgument(os, parts[1].str(), parts[4], parts[5][0]);
        format = format.drop_front(parts[0].size());
      } else {
        os << format[0];
        format = format.drop_front();
      }
    }
  }

private:
  const char *stringAt(uint64_t index) const {
    return index < strings_.size() ? strings_[index] : "";
  }
  const char *string() { return stringAt(words_.getU32(&at_)); }

  void printArgument(llvm::raw_ostream &os, const std::string &spec, llvm::StringRef length,
                     char conversion) {
    const auto argument = PrintfArgument::of(words_.getU32(&at_));
    unsigned bitSize = std::bit_ceil(std::clamp<unsigned>(argument.bitSize, 8, 64));
    const bool isWide = bitSize == 64, isFloat = argument.kind == PrintfArgument::Kind::Float;
    // A char or a short comes as an int, and its length says so.
    if (!isFloat && (length == "hh" || length == "h"))
      bitSize = length == "h" ? 16 : 8;
    for (unsigned i = 0; i < argument.components; ++i) {
      const uint64_t bits =
          (isWide ? words_.getU64(&at_) : words_.getU32(&at_)) & llvm::maxUIntN(bitSize);
      os << (i ? "," : "");
      if (conversion == 's')
        os << llvm::format((spec + 's').c_str(), argument.kind == PrintfArgument::Kind::String
                                                     ? stringAt(bits)
                                                     : "(null)");
      else if (conversion == 'c')
        os << llvm::format((spec + 'c').c_str(), static_cast<char>(bits));
      else
        printScalar(conversion == 'p' ? os << "0x" : os, spec, conversion == 'p' ? 'x' : conversion,
                    bits, bitSize, isFloat && bitSize > 8 ? ScalarKind::Float : ScalarKind::Uint);
    }
  }

  std::span<const char *const> strings_;
  llvm::DataExtractor words_;
  uint64_t at_ = 0;
};

} // namespace

KernelPrintf::KernelPrintf(const Shader &shader, interpret::Job &job) : shader_(shader) {
  const std::span<const KernelArgument> arguments = shader.kernelArguments();
  if (arguments.empty() || arguments.back().kind != ArgumentKind::PrintfBuffer)
    return;
  buffer_.resize(sizeof(PrintfHeader) + kPrintfCapacity);
  llvm::support::endian::write32le(&buffer_[offsetof(PrintfHeader, capacity)], kPrintfCapacity);
  job.kernel.arguments.push_back(
      {interpret::Argument::Kind::Buffer, static_cast<uint32_t>(job.buffers.size())});
  job.buffers.push_back({.role = interpret::Buffer::Role::AddressOnly,
                         .name = "printf's buffer",
                         .borrowed = buffer_});
}

void KernelPrintf::print(llvm::raw_ostream &os) const {
  if (buffer_.empty())
    return;
  std::string text;
  llvm::raw_string_ostream stream(text);
  // The room after the last record that fitted is still zero.
  for (auto rest = llvm::ArrayRef(buffer_).drop_front(sizeof(PrintfHeader)); rest.size() >= 8;) {
    const uint32_t size = llvm::support::endian::read32le(rest.data());
    if (size < 8 || size > rest.size())
      break;
    PrintfRecord(shader_, rest.slice(4, size - 4)).print(stream);
    rest = rest.drop_front(size);
  }
  for (llvm::StringRef rest = text; !rest.empty(); rest = rest.split('\n').second)
    os << tool::printable(rest.split('\n').first) << '\n';
}

} // namespace spirnir::runner
