#include "binary/Output.h"

#include <algorithm>

namespace spirnir::binary {

void Output::grow(size_t count) {
  std::span<uint8_t> grown =
      scratch_.uninitialized<uint8_t>(std::max(kFirstCapacity, 2 * size() + count));
  next_ = std::copy(begin_, next_, grown.data());
  begin_ = grown.data();
  end_ = begin_ + grown.size();
}

} // namespace spirnir::binary
