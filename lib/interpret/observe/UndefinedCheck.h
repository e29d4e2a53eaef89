// Follows undefined values, and reports one that decides a branch or an address, or that is stored
// where the host or a later stage can see it. Moving one, or computing with it, is no fault: a
// struct that is half filled may be copied. A tag says where the value came from.
#pragma once

#include "interpret/observe/Findings.h"
#include "interpret/observe/Shadow.h"

namespace spirnir::interpret {

class UndefinedCheck final : public ShadowObserver {
public:
  explicit UndefinedCheck(Findings &findings) : findings_(findings) {}

  void startWorkgroup(Machine &machine) override;
  void before(Wave &wave, const Instr &instr, bool computes) override;
  void branching(Wave &wave, const If &node) override;
  void accessed(Wave &wave, const MemoryAccess &access) override;
  void madeUndefined(Wave &wave, unsigned lane) override;

private:
  struct Origin {
    std::string how;
    Site site;
  };

  Tag originAt(Wave &wave, unsigned lane, const Region *unwritten);
  Tag tagOfResult(Wave &wave, const AluInstr &alu, unsigned component, unsigned lane);
  void checkSources(Wave &wave, const IntrinsicInstr &instr, unsigned lane);
  void report(Wave &wave, unsigned lane, Tag tag, const char *what, uint32_t wordOffset = 0);

  Findings &findings_;
  std::vector<Origin> origins_;                                  ///< Tag 1 is the first.
  llvm::DenseMap<std::pair<const Instr *, uint32_t>, Tag> tags_; ///< By invocation too.
};

} // namespace spirnir::interpret
