#include "capi/Handles.h"

#include <algorithm>

namespace spirnir::capi {

spirnir_diagnostics *wrap(Diagnostics diagnostics) {
  if (diagnostics.empty())
    return nullptr;
  return unlessOutOfMemory([&] {
    auto list = std::make_unique<spirnir_diagnostics>();
    list->owned = std::move(diagnostics);
    for (const Diagnostic &d : list->owned)
      list->views.push_back(
          {d.severity == Severity::Error ? SPIRNIR_SEVERITY_ERROR : SPIRNIR_SEVERITY_WARNING,
           d.message.c_str(), d.byteOffset, d.opcode.c_str(), d.file.c_str(), d.line, d.column});
    return list.release();
  });
}

spirnir_slot wrap(Slot slot) {
  switch (slot.kind) {
  case Slot::Kind::None: return {SPIRNIR_SLOT_NONE, 0, ""};
  case Slot::Kind::VertexAttribute: return {SPIRNIR_SLOT_VERTEX_ATTRIBUTE, slot.index, ""};
  case Slot::Kind::Varying: return {SPIRNIR_SLOT_VARYING, slot.index, ""};
  case Slot::Kind::PatchVarying: return {SPIRNIR_SLOT_PATCH_VARYING, slot.index, ""};
  case Slot::Kind::FragmentData: return {SPIRNIR_SLOT_FRAGMENT_DATA, slot.index, ""};
  // NOLINTNEXTLINE(*-stringview-data-usage): a literal.
  default: return {SPIRNIR_SLOT_BUILT_IN, 0, name(static_cast<BuiltIn>(slot.index)).data()};
  }
}

spirnir_buffer *copyToBuffer(std::span<const std::byte> bytes) {
  std::vector<uint32_t> storage(bytes.size() / 4 + 1);
  std::ranges::copy(bytes, reinterpret_cast<std::byte *>(storage.data()));
  return new spirnir_buffer{std::move(storage), bytes.size()};
}

} // namespace spirnir::capi

const char *spirnir_version() { return SPIRNIR_VERSION; }

size_t spirnir_diagnostics_count(const spirnir_diagnostics *list) {
  return list ? list->views.size() : 0;
}

const spirnir_diagnostic *spirnir_diagnostics_get(const spirnir_diagnostics *list, size_t index) {
  return index < spirnir_diagnostics_count(list) ? &list->views[index] : nullptr;
}

void spirnir_diagnostics_destroy(spirnir_diagnostics *list) { delete list; }

const void *spirnir_buffer_data(const spirnir_buffer *buffer) { return buffer->storage.data(); }

size_t spirnir_buffer_size(const spirnir_buffer *buffer) { return buffer->size; }

void spirnir_buffer_destroy(spirnir_buffer *buffer) { delete buffer; }
