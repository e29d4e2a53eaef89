// How the IR is stored: an arena, and lists threaded through the nodes. The inline code of the
// other headers needs these; `detail` is not for users.
#pragma once

#include "spirnir/Api.h"

#include <iterator>
#include <new>
#include <utility>

namespace spirnir {
namespace detail {

/// Memory that is freed all at once, so nothing in it may need a destructor.
class Arena {
public:
  /// Starts in a buffer that the caller owns, and takes at most `limit` bytes from the heap.
  Arena(std::span<std::byte> buffer, size_t limit)
      : next_(buffer.data()), end_(buffer.data() + buffer.size()), size_(buffer.size()),
        limit_(limit) {}
  Arena(const Arena &) = delete;
  Arena &operator=(const Arena &) = delete;
  ~Arena() {
    if (chunks_)
      release();
  }

  /// Aligned for pointers and 64-bit numbers.
  [[gnu::always_inline]] void *allocate(size_t bytes) {
    bytes = (bytes + 7) & ~size_t{7};
    // The sum is quicker than the difference, and for the size of a node it cannot wrap around.
    bool fits = __builtin_constant_p(bytes) ? reinterpret_cast<uintptr_t>(next_) + bytes <=
                                                  reinterpret_cast<uintptr_t>(end_)
                                            : bytes <= static_cast<size_t>(end_ - next_);
    if (!fits) [[unlikely]]
      return grow(bytes);
    void *memory = next_;
    next_ += bytes;
    return memory;
  }

  template <class T, class... Args> T *make(Args &&...args) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return new (allocate(sizeof(T))) T(static_cast<Args &&>(args)...);
  }

  /// Elements whose values are still to be written.
  template <class T> std::span<T> uninitialized(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    return {static_cast<T *>(allocate(count * sizeof(T))), count}; // NOLINT(*-sizeof-expression)
  }

  /// Each element is made from the arguments.
  template <class T, class... Args> std::span<T> filled(size_t count, const Args &...args) {
    std::span<T> elements = uninitialized<T>(count);
    for (T &element : elements)
      new (&element) T(args...);
    return elements;
  }

  template <class T> std::span<T> copy(std::span<const T> from) {
    std::span<T> elements = uninitialized<T>(from.size());
    for (size_t i = 0; i < from.size(); ++i)
      new (&elements[i]) T(from[i]);
    return elements;
  }

  /// A copy that ends in a zero byte.
  SPIRNIR_API const char *copy(std::string_view text);

  /// The bytes held, in use or not.
  size_t size() const { return size_; }

private:
  struct Chunk;
  [[gnu::cold]] SPIRNIR_API void *grow(size_t bytes);
  SPIRNIR_API void release();

  std::byte *next_;
  std::byte *end_;
  Chunk *chunks_ = nullptr;
  size_t size_;
  size_t limit_;
};

// Steps for NodeIterator. GCC does not inline a call through a pointer to a member.
template <class T> T *next(const T *node) { return node->next(); }
template <class T> T *prev(const T *node) { return node->prev(); }
template <class T> T *nextBlock(const T *block) { return block->nextBlock(); }
template <class T> T *prevBlock(const T *block) { return block->prevBlock(); }

} // namespace detail

/// Steps through nodes. It looks one ahead, so the loop's body may remove the current node; a node
/// inserted right after the current one is not visited.
template <class T, auto Step> class NodeIterator {
public:
  // NOLINTBEGIN(*-identifier-naming)
  using iterator_category = std::input_iterator_tag;
  using value_type = T *;
  using difference_type = ptrdiff_t;
  using pointer = void;
  using reference = T *;
  // NOLINTEND(*-identifier-naming)

  explicit NodeIterator(T *node = nullptr) : node_(node), next_(node ? Step(node) : nullptr) {}
  T *operator*() const { return node_; }
  NodeIterator &operator++() { return *this = NodeIterator(next_); }
  NodeIterator operator++(int) { return std::exchange(*this, NodeIterator(next_)); }
  bool operator==(const NodeIterator &other) const { return node_ == other.node_; }

private:
  T *node_;
  T *next_;
};

template <class T, auto Step> class NodeRange {
public:
  explicit NodeRange(T *first) : first_(first) {}
  NodeIterator<T, Step> begin() const { return NodeIterator<T, Step>(first_); }
  NodeIterator<T, Step> end() const { return NodeIterator<T, Step>(); }

private:
  T *first_;
};

class Builder;
template <class T> class List;

template <class T> class ListNode {
public:
  /// Null at the end of the list.
  T *next() const { return next_; }
  T *prev() const { return prev_; }

private:
  friend class List<T>;
  T *prev_ = nullptr;
  T *next_ = nullptr;
};

/// A doubly linked list of nodes that derive from ListNode.
template <class T> class List {
public:
  bool empty() const { return !first_; }
  T *front() const { return first_; }
  T *back() const { return last_; }
  auto begin() const { return NodeIterator<T, detail::next<T>>(first_); }
  auto end() const { return NodeIterator<T, detail::next<T>>(); }
  auto reversed() const { return NodeRange<T, detail::prev<T>>(last_); }

  /// A null position is the end.
  void insertBefore(T *position, T *node) { link(gapBefore(position), node); }
  void append(T *node) { insertBefore(nullptr, node); }
  void remove(T *node) {
    (node->prev_ ? node->prev_->next_ : first_) = node->next_;
    (node->next_ ? node->next_->prev_ : last_) = node->prev_;
  }

private:
  friend class Builder;
  /// Finding the place before a node is made spares it the stores of its null links.
  struct Gap {
    T *prev, *next;
    T **backLink;
  };
  Gap gapBefore(T *position) {
    T **backLink = __builtin_expect(position != nullptr, 0) ? &position->prev_ : &last_;
    return {*backLink, position, backLink};
  }
  void link(Gap gap, T *node) {
    node->prev_ = gap.prev;
    node->next_ = gap.next;
    (gap.prev ? gap.prev->next_ : first_) = node;
    *gap.backLink = node;
  }

  T *first_ = nullptr;
  T *last_ = nullptr;
};

} // namespace spirnir
