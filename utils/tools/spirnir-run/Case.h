// A case file: what to run, on what, and what must come of it. docs/running.md describes it.
#pragma once

#include "Numbers.h"
#include "interpret/Interpreter.h"
#include "spirnir/Translate.h"

namespace spirnir::runner {

/// Some numbers at a byte offset into a buffer.
struct Part {
  uint64_t offset = 0;
  Numbers numbers;
};

/// What the case says about a buffer besides its contents.
struct BufferNotes {
  const Format *format = &Format::hex(); ///< To print it in.
  std::vector<Part> expected;
};

/// Some numbers at consecutive ports.
struct PortValues {
  interpret::Port first;
  Numbers numbers;

  interpret::Port port(size_t index) const {
    return first.advanced(index * (numbers.format->bitSize == 64 ? 2 : 1));
  }
};

struct Case {
  std::string module; ///< As the file gives it; empty if it does not.
  Options options;
  interpret::Job job;
  std::vector<BufferNotes> notes; ///< One for each buffer of the job.
  std::vector<PortValues> outputs;
  std::optional<std::vector<std::string>> events;
};

/// It may fail().
Case parseCase(llvm::StringRef text, const Limits &limits);

} // namespace spirnir::runner
