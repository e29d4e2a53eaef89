// libFuzzer's mutator for IR text, cases and scripts.
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>
#include <random>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

/// Replaces a line, or a word by another that starts alike, which often leaves text that parses.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  bool byLine = random() % 3 == 0;
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::SplitString(text, pieces, byLine ? "\n" : " \n(),[]=&");
  if (pieces.empty() || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);

  auto pick = [&] { return pieces[random() % pieces.size()]; };
  auto classOf = [](llvm::StringRef piece) {
    return llvm::isAlpha(piece[0]) ? 'a' : llvm::isDigit(piece[0]) ? '0' : piece[0];
  };
  llvm::StringRef old = pick(), other = pick();
  for (int attempt = 0; attempt < 20 && classOf(other) != classOf(old); ++attempt)
    other = pick();
  std::string replacement = other.str();
  if (byLine)
    replacement = random() % 2 ? "" : replacement + "\n" + old.str();
  std::string changed = text.str().replace(old.begin() - text.begin(), old.size(), replacement);
  size = std::min(changed.size(), maxSize);
  std::memcpy(data, changed.data(), size);
  return size;
}
