// Writes a program as a SPIR-V 1.3 module for Vulkan.
#include "WordWriter.h"

namespace spirnir::stress {
namespace {

using namespace spv;

class Encoder : WordWriter {
public:
  explicit Encoder(const Program &program) : program_(program) {}

  std::vector<uint32_t> encode() {
    writeHeader();
    writeTypes();
    for (const Inst &inst : program_.globals)
      write(inst);
    for (const Routine &routine : program_.routines)
      writeRoutine(routine);
    return finish(program_.bound);
  }

private:
  void writeHeader() {
    constexpr uint32_t kMain = 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24;
    const Id entry = program_.routines.back().id;
    put(Op::Capability, Capability::Shader);
    put(Op::Capability, Capability::GroupNonUniformBallot);
    if (program_.isFragment) {
      put(Op::Capability, Capability::DemoteToHelperInvocation);
      putText(Op::Extension, {}, "SPV_EXT_demote_to_helper_invocation");
    }
    putText(Op::ExtInstImport, {kGlsl}, "GLSL.std.450");
    put(Op::MemoryModel, AddressingModel::Logical, spv::MemoryModel::GLSL450);
    if (program_.isFragment) {
      put(Op::EntryPoint, ExecutionModel::Fragment, entry, kMain, 0, kLane, kInputTable, kOutput);
      put(Op::ExecutionMode, entry, spv::ExecutionMode::OriginUpperLeft);
      put(Op::Decorate, kLane, Decoration::Location, 0);
      put(Op::Decorate, kLane, Decoration::Flat);
      put(Op::Decorate, kInputTable, Decoration::Location, 1);
      put(Op::Decorate, kInputTable, Decoration::Flat);
      put(Op::Decorate, kOutput, Decoration::Location, 0);
    } else {
      put(Op::EntryPoint, ExecutionModel::GLCompute, entry, kMain, 0, kLane);
      put(Op::ExecutionMode, entry, spv::ExecutionMode::LocalSize, kLanes, 1, 1);
      put(Op::Decorate, kLane, Decoration::BuiltIn, spv::BuiltIn::LocalInvocationIndex);
    }
    put(Op::Decorate, kWords, Decoration::ArrayStride, 4);
    put(Op::Decorate, kBlock, Decoration::Block);
    put(Op::MemberDecorate, kBlock, 0, Decoration::Offset, 0);
    put(Op::Decorate, kBuffer, Decoration::DescriptorSet, 0);
    put(Op::Decorate, kBuffer, Decoration::Binding, 0);
  }

  void writeTypes() {
    put(Op::TypeVoid, kVoid);
    put(Op::TypeBool, kBool);
    put(Op::TypeInt, kUint, 32, 0);
    put(Op::TypeVector, kPair, kUint, 2);
    put(Op::TypeVector, kBallot, kUint, 4);
    put(Op::Constant, kUint, kArrayLength, 2);
    put(Op::TypeArray, kArray, kUint, kArrayLength);
    put(Op::TypeStruct, kRecord, kUint, kArray);
    put(Op::TypeFloat, kFloat, 32);
    put(Op::Constant, kUint, kTableLength, kTableWords);
    put(Op::TypeArray, kTable, kUint, kTableLength);
    put(Op::TypePointer, kLocalTablePointer, StorageClass::Function, kTable);
    put(Op::TypePointer, kPrivateTablePointer, StorageClass::Private, kTable);
    put(Op::TypeRuntimeArray, kWords, kUint);
    put(Op::TypeStruct, kBlock, kWords);
    put(Op::TypePointer, kBlockPointer, StorageClass::StorageBuffer, kBlock);
    put(Op::TypePointer, kBufferPointer, StorageClass::StorageBuffer, kUint);
    put(Op::TypePointer, kInputPointer, StorageClass::Input, kUint);
    for (Id type : kDataTypes) {
      put(Op::TypePointer, localPointerTo(type), StorageClass::Function, type);
      put(Op::TypePointer, privatePointerTo(type), StorageClass::Private, type);
    }
    put(Op::TypeFunction, kEntryType, kVoid);
    for (Id type = kBool; type <= kVoid; ++type)
      put(Op::TypeFunction, functionReturning(type), type, kParamTypes[0], kParamTypes[1],
          kParamTypes[2]);
    put(Op::Variable, kInputPointer, kLane, StorageClass::Input);
    put(Op::Variable, kBlockPointer, kBuffer, StorageClass::StorageBuffer);
    if (program_.isFragment) {
      put(Op::TypePointer, kInputTablePointer, StorageClass::Input, kTable);
      put(Op::TypePointer, kOutputPairPointer, StorageClass::Output, kPair);
      put(Op::TypePointer, kOutputPointer, StorageClass::Output, kUint);
      put(Op::Variable, kInputTablePointer, kInputTable, StorageClass::Input);
      put(Op::Variable, kOutputPairPointer, kOutput, StorageClass::Output);
    } else {
      put(Op::Constant, kUint, kSharedLength, kLanes * kOwnWords);
      put(Op::TypeArray, kSharedWords, kUint, kSharedLength);
      put(Op::TypePointer, kSharedWordsPointer, StorageClass::Workgroup, kSharedWords);
      put(Op::TypePointer, kSharedPointer, StorageClass::Workgroup, kUint);
      put(Op::Variable, kSharedWordsPointer, kShared, StorageClass::Workgroup);
    }
  }

  void writeRoutine(const Routine &routine) {
    put(Op::Function, routine.returnType, routine.id, 0,
        routine.params.empty() ? Id{kEntryType} : functionReturning(routine.returnType));
    for (size_t i = 0; i < routine.params.size(); ++i)
      put(Op::FunctionParameter, kParamTypes[i], routine.params[i]);
    for (const Node *node : routine.order) {
      put(Op::Label, node->label);
      for (const std::vector<Inst> *list : {&node->phis, &node->code})
        for (const Inst &inst : *list)
          write(inst);
      if (node->merge.op != Op::Nop)
        write(node->merge);
      write(node->terminator);
    }
    put(Op::FunctionEnd);
  }

  const Program &program_;
};

} // namespace

std::vector<uint32_t> encode(const Program &program) { return Encoder(program).encode(); }

} // namespace spirnir::stress
