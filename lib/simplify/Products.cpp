#include "simplify/Products.h"

#include "simplify/Copies.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace spirnir {
namespace {

/// A matrix has up to 4 columns, and one that is multiplied by 1 shows all its terms.
constexpr size_t kMaxTerms = 8;
constexpr unsigned kMaxUsesLookedAt = 64;

bool isSame(AluSrc a, AluSrc b) {
  return a.value && a.value == b.value && a.swizzle.matches(b.swizzle, a.numComponents);
}

/// What is left of a term without a factor; empty if it lacks that.
std::optional<AluSrc> without(const Product &term, AluSrc factor) {
  if (isSame(term.first, factor))
    return term.second;
  return isSame(term.second, factor) ? std::optional(term.first) : std::nullopt;
}

/// Whether other components of the result are likely to be multiplied by it too.
bool isShared(AluSrc factor) {
  if (factor.numComponents > 1)
    return isSplat(factor);
  unsigned looked = 0, found = 0;
  for (const Use *use = factor.value->firstUse(); use && found < 2; use = use->next())
    found += ++looked > kMaxUsesLookedAt ||
             (dyn_cast<AluInstr>(use->user()) && use->swizzle()[0] == factor.swizzle[0]);
  return found == 2;
}

bool isSoleSum(const Instr *value) { return isSum(value) && !value->firstUse()->next(); }

class Regrouper {
public:
  Regrouper(AluInstr &root, std::span<const uint32_t> keptWhole)
      : root_(root), keptWhole_(keptWhole) {}

  bool run(RegroupedSum &result) {
    Sum outer;
    if (!flatten(&root_, outer))
      return false;
    llvm::SmallVector<Column, 4> columns;
    Sum plain;
    for (const Product &term : outer)
      if (!expand(term.first, term.second, columns) && !expand(term.second, term.first, columns))
        plain.push_back(term);
    if (columns.size() < 2 || !findFactors(columns[0].sum, columns[1].sum, result))
      return false;
    for (const Column &column : columns)
      for (const Product &term : column.sum)
        if (!addToGroup(term, column.scale, result))
          return false;
    for (const Product &term : plain)
      if (!addToGroup(term, {}, result))
        result.rest.push_back(term);
    return true;
  }

  std::span<const AluInstr *const> parts() const { return parts_; }

private:
  struct Column {
    Sum sum;
    AluSrc scale;
  };

  /// An instruction that goes away with the root. One from outside a loop must stay there.
  bool isOwned(const Instr *instr) const {
    return instr == &root_ ||
           (!instr->firstUse()->next() && instr->block() == root_.block() && !isKeptWhole(instr));
  }
  bool isKeptWhole(const Instr *instr) const {
    return std::ranges::binary_search(keptWhole_, instr->index());
  }

  bool flatten(AluSrc whole, Sum &terms) {
    llvm::SmallVector<AluSrc, kMaxTerms> pending{whole};
    while (!pending.empty() && terms.size() + pending.size() <= kMaxTerms) {
      AluSrc src = pending.pop_back_val();
      const auto *alu = dyn_cast<AluInstr>(src.value);
      if (!alu || (alu->op() != AluOp::fmul && !isSum(alu)) || !isOwned(alu)) {
        terms.push_back({src, {}});
        continue;
      }
      parts_.push_back(alu);
      if (alu->op() == AluOp::fadd)
        pending.append({sourceThrough(*alu, 0, src), sourceThrough(*alu, 1, src)});
      else
        terms.push_back({sourceThrough(*alu, 0, src), sourceThrough(*alu, 1, src)});
      if (alu->op() == AluOp::ffma_weak)
        pending.push_back(sourceThrough(*alu, 2, src));
    }
    std::ranges::reverse(terms);
    return pending.empty();
  }

  bool expand(AluSrc sum, AluSrc scale, llvm::SmallVectorImpl<Column> &columns) {
    if (!scale.value || !isSum(sum.value) || !isOwned(sum.value) ||
        (!isShared(scale) && !isKeptWhole(scale.value)))
      return false;
    Sum terms;
    if (!flatten(sum, terms))
      return false;
    columns.push_back({std::move(terms), scale});
    return true;
  }

  /// Each term of one column must have a factor that the other column has too.
  static bool findFactors(const Sum &one, const Sum &other, RegroupedSum &result) {
    auto recurs = [&](AluSrc factor) {
      return std::ranges::any_of(
          other, [&](const Product &term) { return without(term, factor).has_value(); });
    };
    for (const Product &term : one) {
      AluSrc factor = recurs(term.first) ? term.first : term.second;
      if (!recurs(factor))
        return false;
      result.groups.push_back({factor, {}});
    }
    return true;
  }

  static bool addToGroup(const Product &term, AluSrc scale, RegroupedSum &result) {
    for (RegroupedSum::Group &group : result.groups)
      if (std::optional<AluSrc> element = without(term, group.factor)) {
        // A sum of vectors is not shared between the components.
        if ((!element->value && !scale.value) || (element->value && !isSplat(*element)))
          return false;
        group.sum.push_back(element->value ? Product{*element, scale} : Product{scale, {}});
        return true;
      }
    return false;
  }

  AluInstr &root_;
  std::span<const uint32_t> keptWhole_;
  llvm::SmallVector<const AluInstr *, 48> parts_;
};

} // namespace

bool multipliesSum(const AluInstr &root) {
  const AluInstr *link = &root;
  for (size_t i = 0; i < kMaxTerms && link; ++i) {
    const AluInstr *next = nullptr;
    for (const Use &use : link->srcs()) {
      const auto *src = dyn_cast<AluInstr>(use.value());
      if (!src || src->firstUse()->next())
        continue;
      if (link->op() != AluOp::fadd && use.position() < 2) {
        if (isSum(src))
          return true;
      } else if (src->op() == AluOp::fmul) {
        if (isSoleSum(src->src(0)) || isSoleSum(src->src(1)))
          return true;
      } else if (isSum(src) && !next) {
        next = src;
      } else if (isSum(src)) {
        return true;
      }
    }
    link = next;
  }
  return false;
}

std::optional<RegroupedSum> regroupSum(AluInstr &root, const FloatFreedom &freedom,
                                       std::span<const uint32_t> keptWhole) {
  Regrouper regrouper(root, keptWhole);
  RegroupedSum result;
  if (!regrouper.run(result) || !freedom.of(regrouper.parts()).has(InstrFlag::AllowTransform))
    return std::nullopt;
  llvm::erase_if(result.groups, [](const RegroupedSum::Group &group) { return group.sum.empty(); });
  result.flags = freedom.flagsInPlaceOf(regrouper.parts());
  return result;
}

} // namespace spirnir
