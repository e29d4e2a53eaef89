// A tag beside each word of each value and each byte of memory, which travels wherever the bits are
// only moved. What a tag means, and what tag a computed value gets, is up to the observer. All tags
// are forgotten between workgroups, and those of a function's locals when it is called again.
#pragma once

#include "interpret/Observer.h"
#include "interpret/Wave.h"

#include <llvm/ADT/DenseMap.h>

namespace spirnir::interpret {

/// 0 is no tag.
using Tag = uint32_t;

class ShadowObserver : public Observer {
public:
  void startRun() override { machine_ = nullptr; }
  void startWorkgroup(Machine &machine) override;
  void before(Wave &wave, const Instr &instr, bool computes) override;
  void after(Wave &wave, const Instr &instr) override;
  void copied(Wave &wave, Row to, Row from) override;

protected:
  ~ShadowObserver() = default;

  Tag tagOf(const Wave &wave, Cells cells, unsigned lane);
  void setTag(const Wave &wave, Cells cells, unsigned lane, Tag tag);
  /// The first that any component has.
  Tag tagOf(const Wave &wave, const Instr *value, unsigned lane);
  void setTag(const Wave &wave, const Instr *value, unsigned lane, Tag tag);

  /// The first that any byte has. Empty if some byte has not been written.
  std::optional<Tag> tagInMemory(const Wave &wave, const MemoryAccess &access) const;
  void setTagInMemory(const Wave &wave, const MemoryAccess &access, Tag tag);

private:
  struct TaggedWord {
    std::array<Tag, sizeof(Word)> tags{};
    uint8_t written = 0; ///< A bit for each byte.
    uint64_t call = 0;   ///< Of a local: what calls_ held when it was written.
  };
  /// The address of a word, and the invocation if the memory is private.
  using WordKey = std::pair<Pointer, uint32_t>;

  Tag *tagsOf(const Wave &wave);
  /// Which call of its function a local belongs to; 0 for other memory.
  uint64_t callOf(const Region &region, uint32_t invocation) const;

  Machine *machine_ = nullptr;
  std::vector<std::vector<Tag>> waves_;
  llvm::DenseMap<WordKey, TaggedWord> memory_;
  llvm::DenseMap<const Variable *, const Function *> owners_;
  /// How often an invocation has called a function.
  llvm::DenseMap<std::pair<const Function *, uint32_t>, uint64_t> calls_;
  /// The most that has been charged to the machine's budget.
  size_t chargedWords_ = 0;
};

} // namespace spirnir::interpret
