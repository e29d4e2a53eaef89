#include "text/Syntax.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

#include <algorithm>

namespace spirnir::text {
namespace {

constexpr NumberFamily kFamilies[] = {
    {ScalarKind::Float, 32, "float", ""},
    {ScalarKind::Uint, 32, "uint", "u"},
    {ScalarKind::Int, 32, "int", "i"},
    {ScalarKind::Bool, 1, "bool", "b"},
    {ScalarKind::Float, 64, "double", "d"},
    {ScalarKind::Float, 16, "float16_t", "f16"},
    {ScalarKind::Uint, 8, "uint8_t", "u8"},
    {ScalarKind::Uint, 16, "uint16_t", "u16"},
    {ScalarKind::Uint, 64, "uint64_t", "u64"},
    {ScalarKind::Int, 8, "int8_t", "i8"},
    {ScalarKind::Int, 16, "int16_t", "i16"},
    {ScalarKind::Int, 64, "int64_t", "i64"},
    {ScalarKind::BFloat, 16, "bfloat16_t", "bf16"},
    {ScalarKind::FloatE4M3, 8, "floate4m3_t", "fe4m3"},
    {ScalarKind::FloatE5M2, 8, "floate5m2_t", "fe5m2"},
};

struct TypeKeyword {
  TypeKind kind;
  std::string_view word;
};

constexpr TypeKeyword kTypeKeywords[] = {
    {TypeKind::Void, "void"},
    {TypeKind::Pointer, "ptr"},
    {TypeKind::Texture, "texture"},
    {TypeKind::SampledImage, "sampled_image"},
    {TypeKind::Image, "image"},
    {TypeKind::Sampler, "sampler"},
    {TypeKind::AccelerationStructure, "acceleration_structure"},
    {TypeKind::BufferDescriptor, "buffer_descriptor"},
    {TypeKind::RayQuery, "ray_query"},
    {TypeKind::HitObject, "hit_object"},
    {TypeKind::CooperativeMatrix, "cooperative_matrix"},
    {TypeKind::TensorLayout, "tensor_layout"},
    {TypeKind::TensorView, "tensor_view"},
};

/// 2 to 4, or 0 for any other character.
unsigned dimension(char digit) { return digit >= '2' && digit <= '4' ? digit - '0' : 0; }

} // namespace

Character firstCharacter(std::string_view text) {
  if (text[0] >= ' ' && text[0] <= '~')
    return {static_cast<uint32_t>(text[0]), 1, true};
  const auto *begin = reinterpret_cast<const llvm::UTF8 *>(text.data()), *next = begin;
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, begin + text.size(), &code, llvm::strictConversion) !=
      llvm::conversionOK)
    return {0xfffd, 1, false};
  return {code, static_cast<size_t>(next - begin),
          llvm::sys::unicode::isPrintable(static_cast<int>(code))};
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string out;
  while (!text.empty()) {
    Character character = firstCharacter(text);
    std::string_view bytes = text.substr(0, character.length);
    text.remove_prefix(character.length);
    if (special.find(bytes[0]) != std::string_view::npos)
      out += '\\';
    if (character.isPrintable)
      out += bytes;
    else if (bytes == "\n")
      out += "\\n";
    else
      for (uint8_t byte : bytes)
        out += {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return out;
}

std::string shortened(std::string_view text, size_t longest) {
  if (text.size() <= longest)
    return std::string(text);
  while (longest && (text[longest] & 0xc0) == 0x80)
    --longest;
  return std::string(text.substr(0, longest)) + "...";
}

std::string quoted(std::string_view name) { return '"' + escaped(name, "\"\\") + '"'; }

std::string spelt(std::string_view name) {
  bool bare = !name.empty() && !isDigit(name[0]) && std::ranges::all_of(name, isWordChar);
  return bare ? std::string(name) : quoted(name);
}

const NumberFamily &familyOf(const Type *type) {
  return *std::ranges::find_if(kFamilies, [&](const NumberFamily &family) {
    return family.kind == type->scalarKind() && family.bitSize == type->bitSize();
  });
}

std::optional<NumericType> numericType(std::string_view word) {
  for (const NumberFamily &family : kFamilies) {
    if (word == family.scalar)
      return NumericType{Type::get(family.kind, family.bitSize), 0};
    if (!word.starts_with(family.prefix))
      continue;
    std::string_view rest = word.substr(family.prefix.size());
    bool isMatrix = rest.starts_with("mat");
    bool oblong = isMatrix && rest.size() == 6 && rest[4] == 'x';
    if (!(isMatrix || rest.starts_with("vec")) || !(rest.size() == 4 || oblong))
      continue;
    if (unsigned columns = dimension(rest[3]), rows = dimension(rest.back()); columns && rows)
      return NumericType{Type::get(family.kind, family.bitSize, rows), isMatrix ? columns : 0};
  }
  return std::nullopt;
}

std::string_view keywordOf(TypeKind kind) {
  const auto *entry = std::ranges::find(kTypeKeywords, kind, &TypeKeyword::kind);
  return entry == std::end(kTypeKeywords) ? "" : entry->word;
}

std::optional<TypeKind> typeKeyword(std::string_view word) {
  const auto *entry = std::ranges::find(kTypeKeywords, word, &TypeKeyword::word);
  return entry == std::end(kTypeKeywords) ? std::nullopt : std::optional(entry->kind);
}

} // namespace spirnir::text
