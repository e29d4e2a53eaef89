#include "interpret/code/ValueDecoder.h"

#include "ir/Descriptors.h"
#include "ir/OpTraits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <utility>

namespace spirnir::interpret {
namespace {

bool extendsChain(const DerefInstr &deref) {
  return (DerefKind::Array | DerefKind::Struct).has(deref.derefKind());
}

/// Whether a use of a deref needs it in rows. Others work it out from its Address.
bool needsRows(const Use &use) {
  const Instr *user = use.user();
  if (const auto *deref = dyn_cast<DerefInstr>(user))
    return use.position() != 0 || !extendsChain(*deref);
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(user))
    return info(intrinsic->op()).srcs[use.position()].kind != Operand::Kind::Deref;
  return !dyn_cast<TexInstr>(user);
}

bool needsRows(const DerefInstr &deref) {
  for (const Use *use : deref.uses())
    if (needsRows(*use))
      return true;
  return false;
}

void requireRegister(const Instr *handle, const Instr &value) {
  const auto *declaration = dyn_cast<IntrinsicInstr>(handle);
  if (!declaration || declaration->op() != Intrinsic::decl_reg ||
      declaration->attr(Attr::BitSize) != value.bitSize() ||
      declaration->attr(Attr::NumComponents) != value.numComponents())
    fail("a register's handle must be a decl_reg of the value's shape");
}

} // namespace

ValueDecoder::ValueDecoder(Machine &machine, Program &program)
    : machine_(machine), program_(program) {
  program.spareRows = newCells(64);
  for (const Function *function : machine.shader.functions())
    for (const Param &param : function->params())
      program.routines[function->index()].params.push_back(
          newValue(param.bitSize, param.numComponents));
}

void ValueDecoder::start(const Function &function) {
  routine_ = &program_.routines[function.index()];
  routine_->values.resize(function.numInstrIndices());
  values_ = routine_->values.data();
  for (const Variable *local : function.locals())
    if (local->initializer())
      routine_->initialized.push_back(local);
  for (const Block *block : function.blocks())
    for (const Instr *phi = block->instrs().front(); phi && isa<PhiInstr>(phi); phi = phi->next())
      values_[phi->index()] = newValue(phi->bitSize(), phi->numComponents());
}

Cells ValueDecoder::newCells(unsigned bitSize) {
  const Row low = machine_.newRows(1);
  return {low, bitSize == 64 ? machine_.newRows(1) : kNone, static_cast<uint8_t>(bitSize)};
}

uint32_t ValueDecoder::newValue(unsigned bitSize, unsigned numComponents) {
  const uint32_t first = program_.cells.size();
  for (unsigned i = 0; i < numComponents; ++i)
    program_.cells.push_back(newCells(bitSize));
  return first;
}

Row ValueDecoder::constantRow(Word word) {
  auto [entry, isNew] = constantRows_.try_emplace(word);
  if (isNew)
    program_.constants.emplace_back(entry->second = machine_.newRows(1), word);
  return entry->second;
}

Cells ValueDecoder::constant(uint64_t bits, unsigned bitSize) {
  const Row low = constantRow(llvm::Lo_32(bits));
  return {low, bitSize == 64 ? constantRow(llvm::Hi_32(bits)) : kNone,
          static_cast<uint8_t>(bitSize)};
}

Cells ValueDecoder::cellsOf(const Instr *value, unsigned component) const {
  return program_.cellsOf(values_, value, component);
}

void ValueDecoder::run(const Instr &instr) {
  if (instr.hasResult())
    values_[instr.index()] = newValue(instr.bitSize(), instr.numComponents());
  program_.steps.push_back({.kind = Step::Kind::Run, .instr = &instr});
}

Row ValueDecoder::compute(Kernel kernel, Row a, Row b, Row c) {
  const Row to = machine_.newRows(1);
  program_.steps.push_back(
      {.kind = Step::Kind::Compute, .to = to, .a = a, .b = b, .c = c, .kernel = kernel});
  return to;
}

void ValueDecoder::copy(Cells to, Cells from) {
  const auto keep = static_cast<Word>(llvm::maxUIntN(to.bitSize));
  for (auto [toRow, fromRow] : {std::pair(to.low, from.low), std::pair(to.high, from.high)})
    if (toRow != fromRow) {
      program_.steps.push_back({.kind = Step::Kind::Copy, .to = toRow, .a = fromRow, .b = keep});
      if (machine_.observer)
        program_.steps.push_back({.kind = Step::Kind::Copied, .to = toRow, .a = fromRow});
    }
}

void ValueDecoder::followEdge(std::span<const Use *const> incoming) {
  llvm::SmallVector<std::pair<Cells, Cells>> moves;
  for (const Use *use : incoming)
    for (unsigned i = 0; i < use->user()->numComponents(); ++i)
      moves.emplace_back(cellsOf(use->user(), i), cellsOf(use->value(), i));

  // A source that an earlier move overwrites is set aside first.
  llvm::SmallDenseSet<uint64_t, 16> written;
  for (auto &[to, from] : moves) {
    if (written.contains(from.low) ||
        (from.bitSize == 64 && (written.contains(from.high) || from.high == to.low))) {
      const Cells aside = newCells(from.bitSize);
      copy(aside, std::exchange(from, aside));
    }
    written.insert(to.low);
    written.insert(to.high);
  }
  for (auto [to, from] : moves)
    copy(to, from);
}

void ValueDecoder::decode(const Instr &instr) {
  if (const auto *alu = dyn_cast<AluInstr>(&instr))
    return decodeAlu(*alu);
  if (const auto *deref = dyn_cast<DerefInstr>(&instr))
    return decodeDeref(*deref);
  if (const auto *intrinsic = dyn_cast<IntrinsicInstr>(&instr);
      intrinsic && decodeIntrinsic(*intrinsic))
    return;
  if (const auto *call = dyn_cast<CallInstr>(&instr); call && !call->isClosure()) {
    const std::vector<uint32_t> &params = program_.routines[call->callee()->index()].params;
    for (const Use &use : call->srcs())
      for (unsigned i = 0; i < use.value()->numComponents(); ++i)
        copy(program_.cells[params[use.position()] + i], cellsOf(use.value(), i));
    return;
  }
  const auto *known = dyn_cast<LoadConstInstr>(&instr);
  // An observer must be able to tell an undefined value from the constant with its bits.
  if (!known && (!isa<UndefInstr>(&instr) || machine_.observer))
    return run(instr);
  startValue(instr);
  for (unsigned i = 0; i < instr.numComponents(); ++i)
    program_.cells.push_back(
        constant(known ? known->value(i) : machine_.undefined(instr.bitSize()), instr.bitSize()));
}

void ValueDecoder::decodeAlu(const AluInstr &alu) {
  auto source = [&](unsigned position, unsigned component) {
    return cellsOf(alu.src(position), alu.use(position).swizzle()[component]);
  };
  startValue(alu);
  if (has(alu.op(), AluTrait::Copy)) {
    for (unsigned position = 0; position < alu.numSrcs(); ++position)
      for (unsigned i = 0; i < alu.srcComponents(position); ++i)
        program_.cells.push_back(source(position, i));
  } else if (alu.op() == AluOp::pack_64_2x32) {
    program_.cells.push_back({source(0, 0).low, source(0, 1).low, 64});
  } else if (alu.op() == AluOp::unpack_64_2x32) {
    program_.cells.push_back({source(0, 0).low});
    program_.cells.push_back({source(0, 0).high});
  } else if (!decodeKernel(alu)) {
    run(alu);
  }
}

bool ValueDecoder::decodeKernel(const AluInstr &alu) {
  using enum AluOp;
  const unsigned bitSize = sharedBitSize(alu);
  const bool isDot = alu.op() == fdot2 || alu.op() == fdot3 || alu.op() == fdot4;
  const bool negatesBoolean = alu.op() == inot && bitSize == 1;
  const bool isLogic = bitSize == 1 && info(alu.op()).srcs[0].kind == Operand::Kind::Bits;
  const Kernel kernel = findKernel(isDot            ? fmul
                                   : negatesBoolean ? ixor
                                                    : alu.op(),
                                   machine_.floatControls);
  if (!kernel || (bitSize != 32 && !isLogic && alu.op() != bcsel))
    return false;

  Row total = kNone;
  for (unsigned i = 0; i < alu.srcComponents(0); ++i) {
    Cells in[3];
    for (unsigned position = 0; position < std::size(in); ++position) {
      const Use &use = alu.use(std::min(position, alu.numSrcs() - 1));
      in[position] = cellsOf(use.value(), use.swizzle()[i]);
    }
    if (negatesBoolean)
      in[1] = constant(1, 1);
    Cells result{.low = compute(kernel, in[0].low, in[1].low, in[2].low),
                 .bitSize = static_cast<uint8_t>(alu.bitSize())};
    if (result.bitSize == 64)
      result.high = compute(kernel, in[0].low, in[1].high, in[2].high);
    if (!isDot)
      program_.cells.push_back(result);
    else
      total = i == 0 ? result.low : compute(findKernel(fadd, {}), total, result.low, total);
  }
  if (isDot)
    program_.cells.push_back({total});
  return true;
}

void ValueDecoder::decodeDeref(const DerefInstr &deref) {
  Address address = addressOf(deref);
  if (!needsRows(deref)) {
    address.rows = {};
  } else if (address.isConstant()) {
    address.rows = constant(address.start, kPointerBits);
  } else if (address.lastIndex == kNone && address.offset == 0) {
    address.rows = address.base;
  } else {
    address.rows = newCells(kPointerBits);
    program_.steps.push_back({.kind = Step::Kind::Point, .instr = &deref});
  }
  values_[deref.index()] = program_.addresses.size();
  program_.addresses.push_back(address);
}

Address ValueDecoder::addressOf(const DerefInstr &deref) {
  const bool isPhysical = deref.mode() == Mode::Global || machine_.shader.stage() == Stage::Kernel;
  if (deref.derefKind() == DerefKind::Var)
    return {.start = machine_.addressOf(*deref.variable()), .isPhysical = isPhysical};
  if (deref.derefKind() == DerefKind::Cast)
    return {.base = cellsOf(deref.src(0)), .isPhysical = isPhysical};
  if (deref.derefKind() != DerefKind::Struct && selectsBuffer(deref)) {
    program_.steps.push_back({.kind = Step::Kind::Run, .instr = &deref});
    return {.base = newCells(kPointerBits)};
  }

  Layout &layout = machine_.layoutOf(deref.mode());
  if (deref.derefKind() == DerefKind::PtrAsArray) {
    Address address{.base = cellsOf(deref.src(0)), .isPhysical = isPhysical};
    addIndex(address, deref, deref.stride() ? deref.stride() : layout.size(deref.type()), 0);
    return address;
  }
  Address address = program_.addresses[values_[deref.src(0)->index()]];
  const Type *outer = deref.parent()->type();
  if (deref.derefKind() == DerefKind::Struct) {
    address.offset =
        llvm::SaturatingAdd(address.offset, layout.memberOffset(outer, deref.member()));
  } else {
    const uint64_t limit = outer->length() ? outer->length() : Index::kNotNegative;
    addIndex(address, deref, layout.stride(outer), machine_.boundsArrays(deref.mode()) ? limit : 0);
  }
  if (address.base.low == kNone)
    address.start = Memory::advance(address.start, 1, std::exchange(address.offset, 0));
  return address;
}

void ValueDecoder::addIndex(Address &address, const DerefInstr &deref, uint64_t stride,
                            uint64_t limit) {
  if (const auto *known = dyn_cast<LoadConstInstr>(deref.arrayIndex()))
    if (const auto index = static_cast<uint64_t>(known->signedValue());
        index <= INT32_MAX && (!limit || index < limit)) {
      address.offset = llvm::SaturatingMultiplyAdd(index, stride, address.offset);
      return;
    }
  program_.indices.push_back({cellsOf(deref.arrayIndex()), stride, limit, address.lastIndex});
  address.lastIndex = program_.indices.size() - 1;
}

bool ValueDecoder::decodeIntrinsic(const IntrinsicInstr &instr) {
  using enum Intrinsic;
  switch (instr.op()) {
  case load_param:
    values_[instr.index()] = routine_->params[instr.attr(Attr::ParamIndex)];
    return true;
  case assume: return true;
  case expect:
  case freeze:
    if (machine_.observer)
      return false;
    [[fallthrough]];
  case arithmetic_fence:
    startValue(instr);
    for (unsigned i = 0; i < instr.numComponents(); ++i)
      program_.cells.push_back(cellsOf(instr.src(0), i));
    return true;
  case load_deref:
  case store_deref: return !machine_.observer && decodeLocalAccess(instr);

  // A register's handle is followed by the register's own cells.
  case decl_reg: {
    const unsigned bitSize = instr.attr(Attr::BitSize), count = instr.attr(Attr::NumComponents);
    if (!Type::get(bitSize == 1 ? ScalarKind::Bool : ScalarKind::Uint, bitSize) ||
        count > kMaxComponents)
      fail("no value fits a register of ", count, " components of ", bitSize, " bits");
    startValue(instr);
    program_.cells.push_back(constant(0, instr.bitSize()));
    newValue(bitSize, count);
    for (unsigned i = 0; i < count; ++i)
      copy(cellsOf(&instr, 1 + i), constant(machine_.undefined(bitSize), bitSize));
    return true;
  }
  case load_reg:
    requireRegister(instr.src(0), instr);
    values_[instr.index()] = newValue(instr.bitSize(), instr.numComponents());
    for (unsigned i = 0; i < instr.numComponents(); ++i)
      copy(cellsOf(&instr, i), cellsOf(instr.src(0), 1 + i));
    return true;
  case store_reg:
    requireRegister(instr.src(1), *instr.src(0));
    for (unsigned i = 0; i < instr.src(0)->numComponents(); ++i)
      copy(cellsOf(instr.src(1), 1 + i), cellsOf(instr.src(0), i));
    return true;
  default: return false;
  }
}

/// An access to whole words at a known place in a small private variable only copies rows.
bool ValueDecoder::decodeLocalAccess(const IntrinsicInstr &instr) {
  const Address address = program_.addresses[values_[instr.src(0)->index()]];
  if (!address.isConstant())
    return false;
  const Instr &value = *(instr.hasResult() ? static_cast<const Instr *>(&instr) : instr.src(1));
  const auto [region, offset] = machine_.memory.locate(address.start);
  const uint64_t bytes = bytesOf(value.bitSize());
  if (region.firstRow == kNone || offset < 0 || offset % sizeof(Word) || bytes < sizeof(Word) ||
      offset + bytes * value.numComponents() > region.size || instr.deref()->type()->stride())
    return false;

  if (instr.hasResult())
    values_[instr.index()] = newValue(value.bitSize(), value.numComponents());
  for (unsigned i = 0; i < value.numComponents(); ++i) {
    const Row low = region.firstRow + (offset + i * bytes) / sizeof(Word) * machine_.rowLength;
    const Cells stored{low, value.bitSize() == 64 ? low + machine_.rowLength : kNone,
                       static_cast<uint8_t>(value.bitSize())};
    if (instr.hasResult())
      copy(cellsOf(&value, i), stored);
    else if (instr.attr(Attr::WriteMask) >> i & 1)
      copy(stored, cellsOf(&value, i));
  }
  return true;
}

} // namespace spirnir::interpret
