// Writes the instructions of a SPIR-V 1.3 module.
#pragma once

#include "Program.h"

namespace spirnir::stress {

class WordWriter {
public:
  template <class... Operands> void put(Op op, Operands... operands) {
    write({.op = op, .operands = {static_cast<uint32_t>(operands)...}});
  }

  void write(const Inst &inst) {
    size_t start = words_.size();
    words_.push_back(static_cast<uint32_t>(inst.op));
    if (inst.result)
      words_.insert(words_.end(), {inst.type, inst.result});
    words_.insert(words_.end(), inst.operands.begin(), inst.operands.end());
    words_[start] |= (words_.size() - start) << 16;
  }

  void putText(Op op, std::vector<uint32_t> operands, std::string_view text) {
    const size_t first = operands.size();
    operands.resize(first + text.size() / 4 + 1);
    for (size_t i = 0; i < text.size(); ++i)
      operands[first + i / 4] |= static_cast<uint32_t>(text[i]) << i % 4 * 8;
    write({.op = op, .operands = operands});
  }

  std::vector<uint32_t> finish(Id bound) {
    words_[3] = bound;
    return std::move(words_);
  }

private:
  std::vector<uint32_t> words_{0x07230203, 0x00010300, 0, 0, 0};
};

} // namespace spirnir::stress
