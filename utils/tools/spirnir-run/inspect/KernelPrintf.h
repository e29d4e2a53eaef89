// The host's half of a kernel's printf: the buffer that it writes records to, and their text.
#pragma once

#include "interpret/Interpreter.h"

#include "llvm/Support/raw_ostream.h"

namespace spirnir::runner {

class KernelPrintf {
public:
  /// Gives the job the buffer as its last argument, if the shader is a kernel that prints.
  KernelPrintf(const Shader &shader, interpret::Job &job);

  /// Prints the records in the order that they were written.
  void print(llvm::raw_ostream &os) const;

private:
  const Shader &shader_;
  std::vector<uint8_t> buffer_;
};

} // namespace spirnir::runner
