#include "translate/salvage/Salvage.h"
#include "spirv/Words.h"
#include "translate/Context.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <map>
#include <set>

namespace spirnir::translator {
namespace {

/// In the header's word for the generator, it says that the module is a patched one.
constexpr uint32_t kPatchedGenerator = 0xffff'5a17;
constexpr uint32_t kGeneratorWord = 2;
/// How many words all the tries together may read, unless that leaves fewer tries than the least.
constexpr size_t kSalvageBudget = size_t{1} << 27, kLeastTries = 16;

bool isPlainData(Op type) {
  return llvm::is_contained({Op::TypeBool, Op::TypeInt, Op::TypeFloat, Op::TypeVector,
                             Op::TypeMatrix, Op::TypeArray, Op::TypeStruct},
                            type);
}

/// A module's words, and the ways to take a piece out of them.
class Patcher {
public:
  explicit Patcher(std::span<const uint32_t> words) : words_(words.begin(), words.end()) {
    words_[kGeneratorWord] = kPatchedGenerator;
    frame();
  }

  std::span<const uint32_t> words() const { return words_; }
  const std::set<uint32_t> &patched() const { return patched_; }

  /// Whether an error comes of an earlier patch rather than of the module.
  bool isAftermath(uint32_t offset, llvm::StringRef message) const {
    if (patched_.contains(offset) || (isClosed_ && offset >= cut_))
      return true;
    if (starts_.contains(offset) && op(offset) == Op::Phi && patched_.contains(before(offset)))
      return true;
    if (starts_.contains(offset) && op(offset) == Op::EntryPoint && isMissing(word(offset, 2)))
      return true;
    for (uint32_t id = 0; !(message = message.split('%').second).empty();)
      if (!message.consumeInteger(10, id) && isMissing(id))
        return true;
    return false;
  }

  /// False if nothing more can be done about an error there.
  bool patch(uint32_t offset) {
    if (offset >= cut_ && !isClosed_)
      return close();
    if (!starts_.contains(offset))
      return false;
    switch (op(offset)) {
    case Op::Nop: return false;
    case Op::Function:
    case Op::FunctionParameter:
    case Op::Label:
    case Op::FunctionEnd:
    case Op::Unreachable: dropFunctionOr(offset); break;
    case Op::EntryPoint: trimEntryPoint(offset); break;
    case Op::Decorate:
    case Op::MemberDecorate: missing_.insert(word(offset, 1)); [[fallthrough]];
    default: endsBlock(offset) ? dropBranch(offset) : replace(offset);
    }
    return true;
  }

private:
  Op op(uint32_t offset) const { return static_cast<Op>(words_[offset] & 0xffff); }
  uint32_t length(uint32_t offset) const { return words_[offset] >> 16; }
  uint32_t word(uint32_t offset, uint32_t index) const {
    return index < length(offset) ? words_[offset + index] : 0;
  }
  uint32_t before(uint32_t offset) const {
    auto at = starts_.find(offset);
    return at == starts_.begin() ? offset : *--at;
  }
  bool isMissing(uint32_t id) const {
    return missing_.contains(id) || (isClosed_ && !definitions_.contains(id));
  }

  void frame() {
    for (; cut_ < words_.size() && length(cut_) && length(cut_) <= words_.size() - cut_;
         cut_ += length(cut_)) {
      starts_.insert(starts_.end(), cut_);
      if (uint32_t index = spv::info(op(cut_)).resultWord)
        definitions_.emplace(word(cut_, index), cut_);
    }
  }

  /// Ends a module that is cut short. Whichever of the two is not needed is patched in its turn.
  bool close() {
    words_.resize(cut_);
    for (Op last : {Op::Unreachable, Op::FunctionEnd}) {
      starts_.insert(static_cast<uint32_t>(words_.size()));
      words_.push_back(1U << 16 | static_cast<uint32_t>(last));
    }
    return isClosed_ = true;
  }

  void setOp(uint32_t offset, Op newOp) {
    words_[offset] = length(offset) << 16 | static_cast<uint32_t>(newOp);
    patched_.insert(offset);
  }

  /// Which word is the result. For an unknown opcode, it is an ID that nothing else defines.
  uint32_t resultWord(uint32_t offset) const {
    if (spv::info(op(offset)).known())
      return spv::info(op(offset)).resultWord;
    return !definitions_.contains(word(offset, 1)) ? 1
                                                   : !definitions_.contains(word(offset, 2)) * 2;
  }

  void replace(uint32_t offset) {
    uint32_t index = resultWord(offset), id = index ? word(offset, index) : 0;
    auto type = definitions_.find(word(offset, 1));
    if (index != 2 || !id || op(offset) == Op::Undef || type == definitions_.end() ||
        !isPlainData(op(type->second)))
      return drop(offset);
    // An undef serves for any value, but for no constant.
    if (functionAround(offset) == starts_.end())
      missing_.insert(id);
    setOp(offset, Op::Undef);
  }

  void drop(uint32_t offset) {
    uint32_t index = resultWord(offset), id = index ? word(offset, index) : 0;
    setOp(offset, Op::Nop);
    // Of an ID that is defined twice, the first definition stays.
    if (auto first = definitions_.find(id);
        !id || (first != definitions_.end() && first->second != offset))
      return;
    missing_.insert(id);
    // The values of a type go with it at once, which saves a try for each.
    if (index == 1)
      for (uint32_t other : starts_)
        if (spv::info(op(other)).hasType() && word(other, 1) == id && op(other) != Op::Function &&
            op(other) != Op::FunctionParameter)
          drop(other);
  }

  /// Of the OpFunction, if the instruction is in one.
  std::set<uint32_t>::const_iterator functionAround(uint32_t offset) const {
    for (auto at = starts_.find(offset);; --at) {
      if (op(*at) == Op::Function)
        return at;
      if (at == starts_.begin() || (op(*at) == Op::FunctionEnd && *at != offset))
        return starts_.end();
    }
  }

  bool endsBlock(uint32_t offset) const {
    auto next = std::find_if(starts_.upper_bound(offset), starts_.end(), [&](uint32_t at) {
      return !llvm::is_contained({Op::Line, Op::NoLine, Op::Nop}, op(at));
    });
    return next != starts_.end() && (op(*next) == Op::Label || op(*next) == Op::FunctionEnd) &&
           !spv::info(op(offset)).hasResult();
  }

  void dropBranch(uint32_t offset) {
    setOp(offset, Op::Unreachable);
    if (uint32_t merge = before(offset);
        op(merge) == Op::SelectionMerge || op(merge) == Op::LoopMerge)
      drop(merge);
  }

  void dropFunctionOr(uint32_t offset) {
    auto at = functionAround(offset);
    if (at == starts_.end() || (offset >= cut_ && op(offset) == Op::Unreachable))
      return drop(offset);
    missing_.insert(word(*at, 2));
    for (bool isLast = false; !isLast && at != starts_.end(); ++at) {
      isLast = op(*at) == Op::FunctionEnd;
      words_[*at] = length(*at) << 16;
    }
    patched_.insert(offset);
  }

  /// Takes the missing variables out of its interface, or with none of those drops it.
  void trimEntryPoint(uint32_t offset) {
    std::span operands = std::span(words_).subspan(offset, length(offset));
    // The name's last word is the first whose last byte is zero.
    auto name = operands.subspan(std::min<size_t>(3, operands.size()));
    auto last = std::ranges::find_if(name, [](uint32_t word) { return word >> 24 == 0; });
    auto end = last == name.end() ? last : std::remove_if(last + 1, name.end(), [&](uint32_t id) {
      return isMissing(id);
    });
    if (end == name.end())
      return drop(offset);
    auto spare = static_cast<uint32_t>(name.end() - end);
    *end = spare << 16;
    words_[offset] -= spare << 16;
    starts_.insert(offset + length(offset));
  }

  std::vector<uint32_t> words_;
  std::set<uint32_t> starts_, patched_;
  std::map<uint32_t, uint32_t> definitions_;
  /// The IDs that are no longer all that they were.
  std::set<uint32_t> missing_;
  /// Where the whole instructions end.
  uint32_t cut_ = spv::kHeaderWords;
  bool isClosed_ = false;
};

class Salvager {
public:
  Salvager(std::optional<Environment> environment, std::span<const uint32_t> words,
           const Options &options, Salvage &result)
      : environment_(environment), options_(options), patcher_(words), result_(result),
        triesLeft_(std::max(kLeastTries, kSalvageBudget / words.size())) {}

  void run() {
    Diagnostics diagnostics;
    for (; translateEach(environment_, std::as_bytes(patcher_.words()), options_, diagnostics)
               .empty();
         diagnostics.clear())
      if (!recover(diagnostics.back()))
        return;
    result_.words.assign(patcher_.words().begin(), patcher_.words().end());
    llvm::copy_if(patcher_.patched(), std::back_inserter(result_.dependents),
                  [&](uint32_t offset) { return !reported_.contains(offset); });
  }

private:
  bool recover(Diagnostic error) {
    auto offset = static_cast<uint32_t>(error.byteOffset / 4);
    // The next try would only spend as much again to pass it somewhere else.
    bool isPastLimit = llvm::StringRef(error.message).contains(" limit of ");
    bool isOwn = offset ? !patcher_.isAftermath(offset, error.message) : reported_.empty();
    if (isOwn && reported_.insert(offset).second)
      result_.errors.push_back(std::move(error));
    return offset && !isPastLimit && --triesLeft_ && patcher_.patch(offset);
  }

  std::optional<Environment> environment_;
  const Options &options_;
  Patcher patcher_;
  Salvage &result_;
  std::set<uint32_t> reported_;
  size_t triesLeft_;
};

} // namespace

Salvage salvage(std::optional<Environment> environment, std::span<const std::byte> module,
                const Options &options) {
  Salvage result;
  guarded(result.errors, [&] {
    Scratch<> scratch(options.limits.memoryBytes);
    std::span words = spv::readWords(module.first(module.size() / 4 * 4), options.limits, scratch);
    Salvager(environment, words, options, result).run();
  });
  std::ranges::stable_sort(result.errors, {}, &Diagnostic::byteOffset);
  return result;
}

Instr *markPatch(Context &ctx, unsigned bitSize, unsigned numComponents) {
  bool isPatched = ctx.module.at(0).words()[kGeneratorWord] == kPatchedGenerator;
  return isPatched ? ctx.builder.undef(bitSize, numComponents) : nullptr;
}

} // namespace spirnir::translator
