// The observers that print: each value, and the chain of values that led to a NaN.
#pragma once

#include "Options.h"
#include "Readings.h"
#include "Sites.h"
#include "interpret/observe/Shadow.h"

#include "llvm/Support/raw_ostream.h"

namespace spirnir::runner {

/// Writes lines about instructions, under the source line that each comes from.
class TraceWriter {
public:
  TraceWriter(Sites &sites, llvm::raw_ostream &os) : sites_(sites), os_(os) {}

  /// `pointer` is the address, if the site's instruction loads through a deref.
  void writeValue(interpret::Machine &machine, const interpret::Site &site, const Components &value,
                  interpret::Pointer pointer);
  void writeStore(interpret::Wave &wave, const IntrinsicInstr &store, unsigned lane);
  void writeHeading(llvm::StringRef heading);

  ValueKinds kinds;

private:
  void write(const interpret::Site &site, const std::string &outcome);

  Sites &sites_;
  llvm::raw_ostream &os_;
  std::string source_; ///< The last that was written.
};

class Tracer final : public interpret::Observer {
public:
  Tracer(const Focus &focus, TraceWriter &writer) : focus_(focus), writer_(writer) {}

  bool watches(interpret::Wave &wave) override { return focus_.lanesOf(wave) != 0; }
  void after(interpret::Wave &wave, const Instr &instr) override;

private:
  const Focus &focus_;
  TraceWriter &writer_;
};

/// Ends the run at the first NaN or infinity that a shader computes or reads, after writing the
/// values that it was computed from. A constant is meant, and so is what only passes one on.
class NanWatch final : public interpret::ShadowObserver {
public:
  NanWatch(const Focus &focus, TraceWriter &writer) : focus_(focus), writer_(writer) {}

  void startWorkgroup(interpret::Machine &machine) override;
  bool watches(interpret::Wave &wave) override { return focus_.lanesOf(wave) != 0; }
  void before(interpret::Wave &wave, const Instr &instr, bool computes) override;
  void after(interpret::Wave &wave, const Instr &instr) override;
  void accessed(interpret::Wave &wave, const interpret::MemoryAccess &access) override;

private:
  using Tag = interpret::Tag;
  /// The older values of a long run are forgotten.
  static constexpr Tag kMostKept = 1 << 19;
  static constexpr size_t kMostShown = 24;

  /// A value, which its tag names.
  struct Link {
    const Function *function;
    const Instr *instr;
    uint32_t lane, invocation;
    Components value;
    interpret::Pointer pointer;
    llvm::SmallVector<Tag, 4> sources;
  };

  const Link *find(Tag tag) const;
  Link linkFor(interpret::Wave &wave, const Instr &instr, unsigned lane);
  /// Empty if the link has no NaN or infinity of its own making.
  llvm::StringRef faultOf(const Link &link);
  void writeChain(interpret::Wave &wave, Tag last);

  const Focus &focus_;
  TraceWriter &writer_;
  std::vector<Link> links_; ///< A ring.
  Tag lastTag_ = 0;
  bool computes_ = false;
};

} // namespace spirnir::runner
