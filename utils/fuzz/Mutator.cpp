#include "Mutator.h"

#include "spirv/Grammar.h"
#include "spirv/Words.h"

#include <algorithm>
#include <random>

namespace spirnir::fuzz {
namespace {

/// An instruction's words, whose count is put right when the module is joined again.
using Words = std::vector<uint32_t>;

spv::Op opOf(const Words &inst) { return static_cast<spv::Op>(inst[0] & 0xffff); }

/// The position of the result's ID, or 0.
size_t resultPosition(const Words &inst) {
  spv::OpInfo info = spv::info(opOf(inst));
  size_t position = info.resultWord;
  return position < inst.size() ? position : 0;
}

class Mutator {
public:
  Mutator(Words &module, uint32_t seed) : module_(module), random_(seed) {
    for (size_t at = spv::kHeaderWords; at < module.size();) {
      size_t count = std::clamp<size_t>(module[at] >> 16, 1, module.size() - at);
      insts_.emplace_back(&module[at], &module[at] + count);
      at += count;
    }
  }

  void run() {
    if (insts_.empty())
      return;
    using Change = void (Mutator::*)(size_t);
    constexpr Change kChanges[] = {
        &Mutator::useSimilarId, &Mutator::useSimilarId,  &Mutator::useSimilarId,
        &Mutator::useAnyId,     &Mutator::changeLiteral, &Mutator::changeLiteral,
        &Mutator::changeOpcode, &Mutator::changeOpcode,  &Mutator::changeLength,
        &Mutator::duplicate,    &Mutator::move,          &Mutator::remove,
        &Mutator::decorate};
    (this->*kChanges[below(std::size(kChanges))])(below(insts_.size()));
    module_.resize(spv::kHeaderWords);
    for (Words &inst : insts_) {
      inst[0] = static_cast<uint32_t>(inst.size()) << 16 | (inst[0] & 0xffff);
      module_.insert(module_.end(), inst.begin(), inst.end());
    }
  }

private:
  size_t below(size_t limit) { return limit ? random_() % limit : 0; }
  uint32_t &bound() { return module_[3]; }
  uint32_t anyId() { return static_cast<uint32_t>(below(bound())); }
  /// Any word but the first and the result, or null.
  uint32_t *operandOf(Words &inst) {
    size_t position = 1 + below(inst.size() - 1);
    return position < inst.size() && position != resultPosition(inst) ? &inst[position] : nullptr;
  }

  /// Swaps an ID for one of the same type, or for one that the same opcode defines.
  void useSimilarId(size_t at) {
    uint32_t *operand = operandOf(insts_[at]);
    auto defines = [&](const Words &inst) {
      return operand && resultPosition(inst) && inst[resultPosition(inst)] == *operand;
    };
    auto old = std::ranges::find_if(insts_, defines);
    if (old == insts_.end())
      return changeLiteral(at);
    bool byType = resultPosition(*old) == 2 && below(4);
    Words similar;
    for (const Words &inst : insts_)
      if (size_t result = resultPosition(inst);
          result && (byType ? result == 2 && inst[1] == (*old)[1] : opOf(inst) == opOf(*old)))
        similar.push_back(inst[result]);
    *operand = similar[below(similar.size())];
  }

  void useAnyId(size_t at) {
    if (uint32_t *operand = operandOf(insts_[at]))
      *operand = anyId();
  }

  void changeLiteral(size_t at) {
    uint32_t *operand = operandOf(insts_[at]);
    if (!operand)
      return;
    const uint32_t values[] = {static_cast<uint32_t>(below(5)),
                               static_cast<uint32_t>(below(48)),
                               1U << below(32),
                               *operand ^ 1U << below(16),
                               *operand + 1,
                               *operand - 1,
                               UINT32_MAX - static_cast<uint32_t>(below(2))};
    *operand = values[below(std::size(values))];
  }

  /// To one that has a result and a type just when the old one has; nearby ones are often kin.
  void changeOpcode(size_t at) {
    Words &inst = insts_[at];
    spv::OpInfo old = spv::info(opOf(inst));
    bool nearby = below(2);
    for (int attempt = 0; attempt < 200; ++attempt) {
      auto opcode =
          static_cast<uint16_t>(nearby ? inst[0] + below(33) - 16 : below(spv::opcodeLimit));
      spv::OpInfo info = spv::info(static_cast<spv::Op>(opcode));
      if (info.known() && info.resultWord == old.resultWord) {
        inst[0] = opcode;
        while (inst.size() <= info.minOperands)
          inst.push_back(below(2) ? inst.back() : anyId());
        return;
      }
    }
  }

  void changeLength(size_t at) {
    Words &inst = insts_[at];
    if (inst.size() > 1 && below(2))
      inst.pop_back();
    else
      inst.push_back(below(2) ? inst.back() : anyId());
  }

  void duplicate(size_t at) {
    Words copy = insts_[at];
    if (size_t result = resultPosition(copy))
      copy[result] = bound()++;
    insertNear(at, std::move(copy));
  }

  void move(size_t at) {
    Words inst = std::move(insts_[at]);
    remove(at);
    insertNear(at, std::move(inst));
  }

  void remove(size_t at) { insts_.erase(insts_.begin() + static_cast<ptrdiff_t>(at)); }

  void decorate(size_t at) {
    auto first = std::ranges::find(insts_, spv::Op::Decorate, opOf);
    size_t result = resultPosition(insts_[at]);
    if (!result || first == insts_.end())
      return;
    auto kind = below(6) ? static_cast<uint32_t>(below(48))
                         : static_cast<uint32_t>(spv::Decoration::NonUniform);
    bool onMember = opOf(insts_[at]) == spv::Op::TypeStruct && below(4);
    Words decoration{static_cast<uint32_t>(onMember ? spv::Op::MemberDecorate : spv::Op::Decorate),
                     insts_[at][result]};
    if (onMember)
      decoration.push_back(static_cast<uint32_t>(below(4)));
    decoration.insert(decoration.end(), {kind, static_cast<uint32_t>(below(44))});
    insts_.insert(first, std::move(decoration));
  }

  void insertNear(size_t at, Words inst) {
    size_t position = std::min(insts_.size(), std::max<size_t>(at + below(24), 8) - 8);
    insts_.insert(insts_.begin() + static_cast<ptrdiff_t>(position), std::move(inst));
  }

  Words &module_;
  std::minstd_rand random_;
  std::vector<Words> insts_;
};

} // namespace

void mutate(std::vector<uint32_t> &words, uint32_t seed) { Mutator(words, seed).run(); }

} // namespace spirnir::fuzz
