// The steps that both front ends have, in terms that suit either.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace spirnir::race {

struct Module {
  std::string path;
  std::vector<uint32_t> words;
  /// Of its only entry point.
  uint32_t executionModel = 0;
  std::string entryPoint;
};

class Contender {
public:
  virtual ~Contender() = default;

  /// Null if the module is refused.
  virtual void *translate(const Module &module) const = 0;
  /// Leaves one function in SSA form, cleaned up.
  virtual void inlineAndPromote(void *shader) const = 0;
  /// After that: leaves optimized scalar arithmetic.
  virtual void optimize(void *shader) const = 0;
  /// Without names.
  virtual std::string store(const void *shader) const = 0;
  virtual void *load(const std::string &bytes) const = 0;
  virtual void destroy(void *shader) const = 0;
};

/// From lavapipe's shared object, and what `nm` prints for it. It throws std::runtime_error.
std::unique_ptr<Contender> loadMesa(const std::string &library, const std::string &symbolList);

} // namespace spirnir::race
