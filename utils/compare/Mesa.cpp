// Mesa 26.2.3 installs no compiler library, but conda-forge's lavapipe keeps its symbol table. So
// its functions are called by their offsets, and the structs here repeat that version's layouts.
#include "Contender.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

namespace spirnir::race {
namespace {

/// spirv_to_nir_options, of which only lavapipe's address formats are set.
struct alignas(16) FrontEndOptions {
  std::byte before[32] = {};
  uint32_t ubo = 7, ssbo = 7, physicalSsbo = 1, pushConstant = 11, shared = 9;
  uint32_t taskPayload = 0, global = 0, temporary = 0, constant = 1;
  std::byte after[188] = {};
};

struct GrowingBlob {
  char *data = nullptr;
  size_t capacity = 0, size = 0;
  bool isFixed = false, ranOutOfMemory = false;
};

struct BlobCursor {
  const char *begin, *end, *next;
  bool ranOver = false;
};

/// SPIR-V's execution models, in the order of Mesa's stages.
constexpr uint32_t kModels[] = {0, 1, 2, 3, 4, 5, 5364, 5365, 5313, 5315, 5316, 5317, 5314, 5318};

struct PassCall {
  const char *name;
  unsigned modes = 0;
};
constexpr unsigned kLocals = 1U << 23, kAllModes = ~0U;

/// What Mesa's Vulkan runtime and lavapipe run that matches `driver`.
constexpr PassCall kInlineAndPromote[] = {
    {"nir_lower_variable_initializers", kLocals},
    {"nir_lower_returns"},
    {"nir_inline_functions"},
    {"nir_opt_copy_prop"},
    {"nir_opt_deref"},
    {"nir_remove_non_entrypoints"},
    {"nir_lower_variable_initializers", kAllModes},
    {"nir_split_var_copies"},
    {"nir_split_per_member_structs"},
    {"nir_lower_global_vars_to_local"},
    {"nir_lower_var_copies"},
    {"nir_lower_vars_to_ssa"},
    {"nir_opt_copy_prop"},
    {"nir_opt_constant_folding"},
    {"nir_opt_cse"},
    {"nir_opt_dce"},
};

class Mesa final : public Contender {
public:
  Mesa(const std::string &library, const std::string &symbolList) {
    void *handle = dlopen(library.c_str(), RTLD_NOW);
    Dl_info loaded{};
    if (!handle || !dladdr(dlsym(handle, "vk_icdGetInstanceProcAddr"), &loaded))
      throw std::runtime_error("cannot load " + library + " as a Vulkan driver");
    std::ifstream list(symbolList);
    for (std::string line; std::getline(list, line);) {
      uintptr_t offset = 0;
      if (std::string kind, name; std::istringstream(line) >> std::hex >> offset >> kind >> name)
        addresses_[name] = static_cast<char *>(loaded.dli_fbase) + offset;
    }

    bind(translate_, "spirv_to_nir");
    bind(optimize_, "lvp_shader_optimize");
    bind(serialize_, "nir_serialize");
    bind(deserialize_, "nir_deserialize");
    bind(free_, "ralloc_free");
    bind(backEndOptions_, "gallivm_nir_options");
    for (size_t i = 0; i < std::size(passes_); ++i)
      bind(passes_[i], kInlineAndPromote[i].name);
    void (*initializeTypes)() = nullptr;
    bind(initializeTypes, "glsl_type_singleton_init_or_ref");
    initializeTypes();
  }

  void *translate(const Module &module) const override {
    const uint32_t *model = std::ranges::find(kModels, module.executionModel);
    if (model == std::end(kModels))
      return nullptr;
    return translate_(module.words.data(), module.words.size(), nullptr,
                      static_cast<int>(model - kModels), module.entryPoint.c_str(), &options_,
                      backEndOptions_);
  }
  void inlineAndPromote(void *shader) const override {
    for (size_t i = 0; i < std::size(passes_); ++i)
      passes_[i](shader, kInlineAndPromote[i].modes);
  }
  void optimize(void *shader) const override { optimize_(shader); }
  std::string store(const void *shader) const override {
    GrowingBlob blob;
    serialize_(&blob, shader, true);
    std::unique_ptr<char, void (*)(void *)> owner(blob.data, std::free);
    return {blob.data, blob.size};
  }
  void *load(const std::string &bytes) const override {
    BlobCursor cursor{bytes.data(), bytes.data() + bytes.size(), bytes.data()};
    return deserialize_(nullptr, backEndOptions_, &cursor);
  }
  void destroy(void *shader) const override { free_(shader); }

private:
  template <class T> void bind(T *&pointer, const std::string &name) const {
    if (!addresses_.contains(name))
      throw std::runtime_error("this build of Mesa has no symbol " + name);
    pointer = reinterpret_cast<T *>(addresses_.at(name));
  }

  std::unordered_map<std::string, void *> addresses_;
  FrontEndOptions options_;
  const void *backEndOptions_ = nullptr;
  void *(*translate_)(const uint32_t *words, size_t count, void *specializations, int stage,
                      const char *entryPoint, const FrontEndOptions *, const void *) = nullptr;
  bool (*passes_[std::size(kInlineAndPromote)])(void *shader, unsigned modes) = {};
  void (*optimize_)(void *shader) = nullptr;
  void (*serialize_)(GrowingBlob *, const void *shader, bool strip) = nullptr;
  void *(*deserialize_)(void *parent, const void *options, BlobCursor *) = nullptr;
  void (*free_)(void *) = nullptr;
};

} // namespace

std::unique_ptr<Contender> loadMesa(const std::string &library, const std::string &symbolList) {
  return std::make_unique<Mesa>(library, symbolList);
}

} // namespace spirnir::race
