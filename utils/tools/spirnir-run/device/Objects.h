// Owns Vulkan objects, and destroys them in the reverse of the order in which they were made.
#pragma once

#include "device/Gpu.h"

#include <functional>

namespace spirnir::runner::device {

class Objects {
public:
  Objects(const Gpu &gpu, VkDevice device) : gpu(gpu), device(device) {}
  Objects(const Objects &) = delete;
  ~Objects() {
    for (; !destroyers_.empty(); destroyers_.pop_back())
      destroyers_.back()();
  }

  template <class Handle> using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks *);

  /// It may fail(). `what` follows "cannot".
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
              Destroy<Handle> destroy, const std::type_identity_t<Info> &info, const char *what) {
    Handle handle = VK_NULL_HANDLE;
    require(create(device, &info, nullptr, &handle), what);
    return own(destroy, handle);
  }
  template <class Handle> Handle own(Destroy<Handle> destroy, Handle handle) {
    atEnd([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }
  void atEnd(std::function<void()> destroy) { destroyers_.push_back(std::move(destroy)); }
  /// For when the device has not finished with them.
  void abandon() { destroyers_.clear(); }

  const Gpu &gpu;
  VkDevice device;

private:
  std::vector<std::function<void()>> destroyers_;
};

template <class List> uint32_t countOf(const List &list) {
  return static_cast<uint32_t>(list.size());
}

} // namespace spirnir::runner::device
