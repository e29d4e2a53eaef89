// A value of a JSON document that knows its own path, so that each complaint says where it is.
// Everything here may fail().
#pragma once

#include "support/Failure.h"

#include "llvm/Support/JSON.h"

#include <set>

namespace spirnir::runner {

class Field {
public:
  Field(const llvm::json::Value &value, std::string path) : value_(value), path_(std::move(path)) {}

  const llvm::json::Value &value() const { return value_; }
  const std::string &path() const { return path_; }
  template <class... Pieces> [[noreturn]] void reject(const Pieces &...pieces) const {
    failWith(concat(path_.empty() ? "the case" : path_, " ", pieces...));
  }

  std::string text() const;
  uint32_t number() const;
  double real() const;
  bool truth() const;
  /// `what` follows "must name" in a message.
  template <NamedEnum E> E choice(const char *what) const {
    std::optional<E> value = fromName<E>(text());
    if (!value)
      reject("must name ", what, ", not \"", text(), "\"");
    return *value;
  }
  std::vector<Field> elements() const;

  /// These read an object, and remember the keys that were asked for.
  std::optional<Field> find(llvm::StringRef key);
  Field get(llvm::StringRef key);
  uint32_t number(llvm::StringRef key, uint32_t fallback);
  /// Empty if there is no such key.
  std::vector<Field> elements(llvm::StringRef key);
  /// A misspelt key must not make a case pass by checking nothing.
  void rejectOtherKeys() const;

private:
  const llvm::json::Object &object() const;

  const llvm::json::Value &value_;
  std::string path_;
  std::set<llvm::StringRef> asked_ = {"comment"};
};

llvm::json::Value parseJson(llvm::StringRef text);

} // namespace spirnir::runner
