#include "analysis/memory/Location.h"
#include "analysis/Components.h"
#include "ir/Descriptors.h"
#include "ir/Modes.h"
#include "ir/OpTraits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace spirnir {
namespace {

/// Offsets and strides stay below this, so that neither 32-bit addresses nor our own sums wrap.
constexpr int64_t kLargestOffset = int64_t{1} << 30;
/// A longer chain of derefs starts at an unknown pointer, and a deeper sum ends in unknown values.
constexpr size_t kMaxSteps = 32;
constexpr unsigned kMaxSumNodes = 8;
/// Lowered outputs are taken to lie in memory, with this much room for each slot and vertex.
constexpr uint32_t kSlotBytes = 16, kVertexBytes = 1 << 16;

uint32_t keyOf(AluSrc component) { return component.value->index() * 8 + component.swizzle[0]; }

int64_t startOf(const Location &at) { return at.offsetOf(std::countr_zero(at.mask)); }
int64_t endOf(const Location &at) { return at.offsetOf(std::bit_width(at.mask) - 1U) + at.bytes; }

bool componentsOverlap(const Location &a, const Location &b) {
  if (endOf(a) <= startOf(b) || endOf(b) <= startOf(a))
    return false;
  for (unsigned i = 0; a.mask >> i; ++i)
    for (unsigned j = 0; b.mask >> j; ++j)
      if ((a.mask >> i & b.mask >> j & 1) && a.offsetOf(i) < b.offsetOf(j) + b.bytes &&
          b.offsetOf(j) < a.offsetOf(i) + a.bytes)
        return true;
  return false;
}

/// As a[i].x and a[j].y do.
bool interleave(const Location &a, const Location &b) {
  int64_t period = std::gcd(a.period, b.period);
  if (period == 0)
    return false;
  int64_t gap = ((startOf(b) - startOf(a)) % period + period) % period;
  return gap >= endOf(a) - startOf(a) && gap + endOf(b) - startOf(b) <= period;
}

/// Whether a step stays in the object of its parent, at an offset that the types decide.
bool staysInObject(const DerefInstr &step) {
  switch (step.derefKind()) {
  case DerefKind::Var: return false;
  case DerefKind::Struct: return true;
  case DerefKind::Cast:
    return step.parent() && step.parent()->mode() == step.mode() &&
           (isBufferMode(step.mode()) || step.mode() == Mode::Global);
  default: return step.mode() != Mode::Image && !selectsBuffer(step);
  }
}

} // namespace

std::optional<Space> spaceOf(Mode mode) {
  switch (mode) {
  case Mode::FunctionTemp:
  case Mode::ShaderTemp: return Space::Private;
  case Mode::Shared:
  case Mode::TaskPayload: return Space::Shared;
  case Mode::Ssbo:
  case Mode::Global:
  case Mode::Image: return Space::Device;
  case Mode::ShaderOut: return Space::Output;
  case Mode::RayPayload:
  case Mode::IncomingRayPayload:
  case Mode::CallableData:
  case Mode::IncomingCallableData:
  case Mode::RayHitAttrib:
  case Mode::HitObjectAttrib: return Space::Payload;
  default: return isReadOnly(mode) ? std::optional(Space::Unchanging) : std::nullopt;
  }
}

bool mayAlias(const Location &a, const Location &b) {
  if (a.space != b.space)
    return false;
  if (!a.object || a.object != b.object)
    return !a.declaration || !b.declaration || a.declaration == b.declaration ||
           !(a.exclusive || b.exclusive);
  if (!a.base || !b.base)
    return true;
  if (a.base == b.base)
    return componentsOverlap(a, b);
  return a.low < b.high && b.low < a.high && !interleave(a, b);
}

void Locator::Sum::addConstant(int64_t count, uint64_t stride) {
  fits &= count > -kLargestOffset && count < kLargestOffset && stride < uint64_t{kLargestOffset};
  if (fits)
    constant += count * static_cast<int64_t>(stride);
  fits &= constant > -kLargestOffset && constant < kLargestOffset;
}

// The arithmetic wraps, so of a factor only the power of two in it says anything about the value.
void Locator::Sum::add(AluSrc count, uint64_t stride) {
  struct Addend {
    AluSrc value;
    uint64_t factor;
  };
  llvm::SmallVector<Addend, kMaxSumNodes> work{{count, 1}};
  unsigned budget = count.value->bitSize() >= 32 ? kMaxSumNodes : 0;
  while (!work.empty() && fits) {
    auto [value, factor] = work.pop_back_val();
    value = originOf(value);
    uint64_t scale = llvm::SaturatingMultiply(factor, stride);
    if (const auto *known = dyn_cast<LoadConstInstr>(value.value)) {
      addConstant(known->signedValue(value.swizzle[0]), scale);
      continue;
    }
    if (const auto *alu = budget ? dyn_cast<AluInstr>(value.value) : nullptr;
        alu && alu->numSrcs() == 2) {
      --budget;
      AluSrc x = AluSrc::of(alu, 0)[value.swizzle[0]], y = AluSrc::of(alu, 1)[value.swizzle[0]];
      if (alu->op() == AluOp::imul && isa<LoadConstInstr>(x.value))
        std::swap(x, y);
      uint64_t by = constantOf(y).value_or(0);
      by = alu->op() == AluOp::imul ? by : alu->op() == AluOp::ishl && by && by < 30 ? 1U << by : 0;
      if (alu->op() == AluOp::iadd) {
        work.append({{x, factor}, {y, factor}});
        continue;
      }
      if (by != 0 && llvm::SaturatingMultiply(by, scale) < uint64_t{kLargestOffset}) {
        work.push_back({x, factor * by});
        continue;
      }
    }
    fits &= scale < uint64_t{kLargestOffset};
    terms.push_back({keyOf(value), static_cast<uint32_t>(scale)});
    period = std::gcd(period, stride << std::countr_zero(factor));
  }
}

Base *Locator::root(Root kind, uint32_t key) {
  return roots_.child(static_cast<uint32_t>(kind), scratch_)->child(key, scratch_);
}

Base *Locator::binding(uint32_t set, uint32_t binding) {
  return root(Root::Set, set)->child(binding, scratch_);
}

void Locator::declare(Location &location, const Variable &variable) {
  if (variable.binding() != kNone) {
    location.declaration = binding(variable.descriptorSet(), variable.binding());
    return;
  }
  // Shared blocks lie on top of one another.
  bool overlaid = variable.mode() == Mode::Shared && variable.type()->withoutArrays()->isBlock();
  location.declaration = root(Root::Variable, overlaid ? kNone : variable.index());
  location.exclusive = true;
}

Location Locator::objectOf(const DerefInstr &deref, Flags<Access> access, Steps &steps) {
  Location location;
  location.mode = deref.mode();
  location.space = spaceOf(deref.mode()).value_or(Space::Device);
  location.exclusive = access.has(Access::Restrict) && !access.has(Access::Aliased);
  location.checked = robust_.has(deref.mode());
  if (location.space == Space::Device && location.exclusive && access.has(Access::NonWritable))
    location.space = Space::Unchanging;

  const DerefInstr *start = &deref;
  for (; staysInObject(*start) && steps.size() < kMaxSteps; start = start->parent())
    steps.push_back(start);
  const DerefInstr *named = start;
  for (size_t i = 0; i < kMaxSteps && named->derefKind() == DerefKind::Array; ++i)
    named = named->parent();
  if (named->derefKind() == DerefKind::Var)
    declare(location, *named->variable());

  if (start->derefKind() == DerefKind::Var) {
    bool bound = start->variable()->binding() != kNone;
    location.object =
        bound ? root(Root::Variable, start->variable()->index()) : location.declaration;
    return location;
  }
  const Instr *pointer = start->derefKind() == DerefKind::Cast ? start->src(0) : start;
  if (const auto *chain = dyn_cast<IntrinsicInstr>(pointer))
    location.checked |= chain->attr<Robustness>(Attr::Robustness) != Robustness::None;
  location.object = root(Root::Pointer, pointer->index());
  return location;
}

Location Locator::anywhereIn(const DerefInstr &deref, Flags<Access> access) {
  Steps steps;
  return objectOf(deref, access, steps);
}

void Locator::addStep(Location &location, Sum &sum, const DerefInstr &step) {
  const Type *parent = step.parent()->type();
  // Where the type has the answer, the layout need not measure it.
  if (step.derefKind() == DerefKind::Struct) {
    uint32_t offset = parent->members()[step.member()].offset;
    return sum.addConstant(1,
                           offset != kNone ? offset : layout_.memberOffset(parent, step.member()));
  }
  if (step.derefKind() != DerefKind::Array) {
    // From here on it can leave the array that it was in.
    location.low = INT64_MIN;
    location.high = INT64_MAX;
    if (step.derefKind() == DerefKind::PtrAsArray)
      sum.add(step.arrayIndex(), step.stride() ? step.stride() : layout_.size(step.type()));
    return;
  }
  bool wasKnown = sum.terms.empty();
  int64_t start = sum.constant;
  bool hasStride = parent->is(TypeKind::Array) && parent->stride() != 0;
  sum.add(step.arrayIndex(), hasStride ? parent->stride() : layout_.stride(parent));
  if (!wasKnown || sum.terms.empty() || location.checked)
    return;
  location.low = start;
  // In a buffer, an array of one element is an old way to write one of any length.
  if (parent->length() > (location.space == Space::Device ? 1U : 0U))
    location.high = start + static_cast<int64_t>(layout_.size(parent));
}

void Locator::place(Location &location, Sum &sum, unsigned bytes, unsigned count, uint64_t step) {
  if (!sum.fits || step == 0 || step >= uint64_t{kLargestOffset} / kMaxComponents)
    return;
  location.base = location.object;
  std::ranges::sort(sum.terms);
  for (auto [value, stride] : sum.terms)
    location.base = location.base->child(value, scratch_)->child(stride, scratch_);
  location.offset = static_cast<int32_t>(sum.constant);
  location.step = static_cast<uint32_t>(step);
  location.period = static_cast<uint32_t>(sum.period);
  location.bytes = static_cast<uint8_t>(bytes);
  location.mask = static_cast<uint8_t>((1U << count) - 1);
  if (sum.terms.empty()) {
    location.low = startOf(location);
    location.high = endOf(location);
  }
}

Location Locator::ofDeref(const DerefInstr &deref, Flags<Access> access) {
  Steps steps;
  Location location = objectOf(deref, access, steps);
  const Type *type = deref.type();
  if (!type->isValue())
    return location;
  Sum sum;
  for (const DerefInstr *step : llvm::reverse(steps))
    addStep(location, sum, *step);
  uint32_t bytes = componentBytes(type);
  place(location, sum, bytes, type->numComponents(), type->stride() ? type->stride() : bytes);
  return location;
}

Location Locator::ofLowered(const IntrinsicInstr &access, Mode mode) {
  Location location;
  location.mode = mode;
  location.space = spaceOf(mode).value_or(Space::Device);
  Flags<Access> qualifiers = access.access();
  location.exclusive = qualifiers.has(Access::Restrict) && !qualifiers.has(Access::Aliased);
  if (access.op() == Intrinsic::load_global_constant ||
      (location.space == Space::Device && location.exclusive &&
       qualifiers.has(Access::NonWritable)))
    location.space = Space::Unchanging;

  unsigned address = traits(access.op()).address;
  if (isBufferMode(mode)) {
    AluSrc index = originOf(access.src(address++));
    location.object = root(Root::Buffer, keyOf(index));
    if (const auto *source = dyn_cast<IntrinsicInstr>(index.value);
        source && source->op() == Intrinsic::vulkan_resource_index)
      location.declaration = binding(source->attr(Attr::DescSet), source->attr(Attr::Binding));
  } else {
    location.object = root(Root::Block, static_cast<uint32_t>(mode));
    if (mode != Mode::Global) {
      location.declaration = location.object;
      location.exclusive = true;
    }
  }
  const Instr *value = access.hasResult()                ? &access
                       : access.hasAttr(Attr::WriteMask) ? access.src(0)
                                                         : access.src(access.numSrcs() - 1);
  Sum sum;
  sum.add(access.src(address), 1);
  unsigned bytes = value->bitSize() == 1 ? 4 : value->bitSize() / 8;
  place(location, sum, bytes, value->numComponents(), bytes);
  return location;
}

Location Locator::ofOutput(const IntrinsicInstr &access) {
  Location location;
  location.mode = Mode::ShaderOut;
  location.space = Space::Output;
  location.exclusive = true;
  Flags<IoFlag> rate =
      access.flagsAttr<IoFlag>(Attr::IoFlags) & (IoFlag::Patch | IoFlag::PerPrimitive);
  location.object = location.declaration =
      root(Root::Output, access.attr(Attr::BuiltIn))
          ->child(rate.bits(), scratch_)
          ->child(access.attr(Attr::DualSourceIndex), scratch_);
  const Instr *value = access.hasResult() ? &access : access.src(0);
  unsigned slots = access.numSrcs() - 1, bytes = value->bitSize() == 64 ? 8 : 4;
  Sum sum;
  sum.addConstant(access.attr(Attr::Location), kSlotBytes);
  sum.addConstant(access.attr(Attr::Component), 4);
  sum.add(access.src(slots), kSlotBytes);
  if (slots > (access.hasResult() ? 0U : 1U))
    sum.add(access.src(slots - 1), kVertexBytes);
  sum.fits &= access.attr(Attr::Location) < kVertexBytes / kSlotBytes / 2 &&
              access.attr(Attr::Range) < kVertexBytes / kSlotBytes / 2;
  place(location, sum, bytes, value->numComponents(), bytes);
  return location;
}

Location Locator::ofTexel(const IntrinsicInstr &load) {
  Location location = anywhereIn(*load.deref(), load.access());
  Sum sum;
  sum.period = 1;
  sum.terms.push_back({load.src(0)->index(), load.attr(Attr::TexelKind) + load.numSrcs()});
  for (unsigned i = 1; i < load.numSrcs(); ++i)
    sum.terms.push_back({load.src(i)->index(), i});
  place(location, sum, 1, load.numComponents(), 1);
  return location;
}

} // namespace spirnir
