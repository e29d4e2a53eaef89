// Instructions as the text form shows them, for the trace and for errors.
#pragma once

#include "interpret/Observer.h"
#include "text/Listing.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/raw_ostream.h"

namespace spirnir::runner {

class Sites final : public interpret::Observer {
public:
  Sites(const ShaderPtr &shader, llvm::raw_ostream &trace);

  /// Who was running what.
  std::string describe(const interpret::Site &site) const;
  void after(interpret::Wave &wave, const Instr &instr) override;

private:
  text::Listing listing_;
  llvm::DenseMap<const Instr *, llvm::StringRef> lines_;
  llvm::raw_ostream &trace_;
};

} // namespace spirnir::runner
