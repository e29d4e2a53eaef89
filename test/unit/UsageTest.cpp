// The uses of memory that no tool prints.
#include "analysis/info/Usage.h"
#include "ParseOne.h"
#include "support/Scratch.h"

#include <gtest/gtest.h>

#include <map>

namespace spirnir {
namespace {

struct UsesByName final : UsageListener {
  std::map<std::string_view, Flags<MemoryUse>> uses;

  void used(const Referent &target, Flags<MemoryUse> more) override {
    uses[target.variable->name()] |= more;
  }
};

TEST(Usage, FollowsTheTableOfIntrinsics) {
  ShaderPtr shader = parseOne(R"(
    shader raygen main
    decl_var shader_temp hit_object hit
    decl_var hit_object_attrib uint attributes
    decl_var ray_payload uint payload
    impl main {
      %hit = deref_var &hit  %attributes = deref_var &attributes  %payload = deref_var &payload
      @hit_object_get_attributes (%hit, %attributes)
      @hit_object_execute_shader (%hit, %payload)
    })");
  Scratch<> scratch(shader->limits().memoryBytes);
  VaryingLayout varyings(*shader, scratch);
  MemoryLayout memory(scratch);
  UsesByName found;
  findUsage(*shader, varyings, memory, found);
  EXPECT_EQ(found.uses["hit"], Flags(MemoryUse::Read));
  EXPECT_EQ(found.uses["attributes"], Flags(MemoryUse::Write));
  EXPECT_EQ(found.uses["payload"], MemoryUse::Read | MemoryUse::Write);
}

} // namespace
} // namespace spirnir
