// The IR keeps cooperative matrices, tensor layouts and views in variables, and SPIR-V computes
// with them as values: each intrinsic loads its operands and stores its result.
#pragma once

#include "emit/ops/Instructions.h"

namespace spirnir::emit {

/// The sources of one such intrinsic, by position. The first is where its result goes.
class StoredValues {
public:
  StoredValues(Body &body, const IntrinsicInstr &instr) : body_(body), instr_(instr) {}

protected:
  const Type *type(unsigned position) const { return instr_.deref(position)->type(); }
  Id typeId(unsigned position) {
    return body_.types.inMemory(type(position), instr_.deref(position)->mode()).id;
  }
  Value pointer(unsigned position) { return pointerTo(body_, *instr_.deref(position)); }
  Id load(unsigned position) { return body_.op(Op::Load, typeId(position), {pointer(position)}); }
  Value store(Id value) {
    body_.effect(Op::Store, {pointer(0), value});
    return {};
  }
  Value set(Op op, ArgList args) { return store(body_.op(op, typeId(0), args)); }

  Body &body_;
  const IntrinsicInstr &instr_;
};

} // namespace spirnir::emit
