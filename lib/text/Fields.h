// The lists of `key=value` that follow declarations and instructions. Each list is described once,
// here, as references to the values: the printer reads through them and the parser writes.
#pragma once

#include "ir/Properties.h"

#include <cstring>
#include <memory>

namespace spirnir::text {

class Field {
public:
  using Kind = AttrInfo::Kind;
  /// As the value to leave out: there is none, so the field is always printed.
  static constexpr uint64_t kAlwaysShown = UINT64_MAX;

  template <class T>
  Field(std::string_view key, T &storage, AttrInfo reading, uint64_t omitted)
      : key_(key), reading_(reading), omitted_(omitted), storage_(&storage), size_(sizeof(T)) {}

  template <std::unsigned_integral T>
  Field(std::string_view key, T &number, uint64_t omitted = 0)
      : Field(key, number, {Kind::Number, {}}, omitted) {}
  template <NamedEnum E>
  Field(std::string_view key, E &enumerator, uint64_t omitted = 0)
      : Field(key, enumerator, {Kind::Enumerator, EnumNames<E>::all}, omitted) {}
  template <class E>
  Field(std::string_view key, Flags<E> &flags)
      : Field(key, flags, {Kind::FlagSet, EnumNames<E>::all}, 0) {}
  /// Flags that each stand alone in the list, with no key.
  template <class E> Field(Flags<E> &flags) : Field("", flags) {}
  /// One such flag, whose name must outlive the field.
  Field(bool &flag, const std::string_view &name)
      : Field("", flag, {Kind::FlagSet, {&name, 1}}, 0) {}

  std::string_view key() const { return key_; }
  Kind kind() const { return reading_.kind; }
  std::span<const std::string_view> names() const { return reading_.names; }
  bool isOmitted() const { return get() == omitted_; }

  unsigned bitSize() const { return size_ * 8; }
  uint32_t get() const {
    return size_ == 1 ? load<uint8_t>() : size_ == 2 ? load<uint16_t>() : load<uint32_t>();
  }
  void set(uint32_t value) const {
    size_ == 1   ? store<uint8_t>(value)
    : size_ == 2 ? store<uint16_t>(value)
                 : store<uint32_t>(value);
  }

private:
  template <class T> uint32_t load() const {
    T value;
    std::memcpy(&value, storage_, sizeof value);
    return value;
  }
  template <class T> void store(uint32_t word) const {
    auto value = static_cast<T>(word);
    std::memcpy(storage_, &value, sizeof value);
  }

  std::string_view key_;
  AttrInfo reading_;
  uint64_t omitted_;
  void *storage_;
  unsigned size_;
};

class Fields {
public:
  Fields(std::initializer_list<Field> fields = {}) { add(fields); } // NOLINT(*-member-init)
  Fields(const Fields &other) : size_(other.size_) {                // NOLINT(*-member-init)
    std::uninitialized_copy(other.begin(), other.end(), fields_);
  }
  Fields &operator=(const Fields &) = delete;
  Fields &add(std::initializer_list<Field> fields) {
    for (const Field &field : fields)
      new (fields_ + size_++) Field(field);
    return *this;
  }
  const Field *begin() const { return fields_; }
  const Field *end() const { return fields_ + size_; }

private:
  /// In a union, so that those not in use cost nothing to make or to copy.
  union {
    Field fields_[16];
  };
  unsigned size_ = 0;
};

Fields fieldsOf(VariableQualifiers &qualifiers);
Fields fieldsOf(Member &member, InterfaceInfo &io);
Fields fieldsOf(ImageInfo &image);
Fields fieldsOf(CooperativeMatrixInfo &matrix);
Fields fieldsOf(TensorInfo &tensor, TypeKind kind);
Fields fieldsOf(TexInfo &tex);
Fields fieldsOf(const IntrinsicInstr &intrinsic);
Fields layoutFields(uint32_t &stride, bool &rowMajor);
Fields structFields(bool &block);
/// The number is a cast's alignment or a pointer's stride.
Fields derefFields(DerefKind kind, uint32_t &number);
/// Of an if or a loop, or with no kind of a function.
Fields hintFields(std::optional<CfKind> kind, Hint &hint);

} // namespace spirnir::text
