// Prints what a compiled program has built in: each enumerator's number, and each type's size.
#include <spirnir/Divergence.h>
#include <spirnir/Lowering.h>
#include <spirnir/ShaderInfo.h>
#include <spirnir/Translate.h>

#include <cstdio>

using namespace spirnir;

#define NAMES(Enum)                                                                                \
  std::printf(#Enum);                                                                              \
  for (std::string_view name : EnumNames<Enum>::all)                                               \
    std::printf(" %s", name.data());                                                               \
  std::puts(" ");
#define SIZE(Type) std::printf("sizeof " #Type " %zu.\n", sizeof(Type));

int main() {
  NAMES(Stage);
  NAMES(Mode);
  NAMES(Access);
  NAMES(InstrFlag);
  NAMES(Interpolation);
  NAMES(IoFlag);
  NAMES(ImageDim);
  NAMES(ImageFormat);
  NAMES(Scope);
  NAMES(Semantics);
  NAMES(MemoryClass);
  NAMES(MemoryUse);
  NAMES(MemoryModel);
  NAMES(AtomicOp);
  NAMES(TexOp);
  NAMES(TexSrc);
  NAMES(ScalarKind);
  NAMES(DerefKind);
  NAMES(JumpKind);
  NAMES(Hint);
  NAMES(MatrixUse);
  NAMES(MatrixLayout);
  NAMES(MulAddFlag);
  NAMES(ReduceFlag);
  NAMES(Robustness);
  NAMES(RayValue);
  NAMES(BuiltIn);
  NAMES(ExecutionMode);
  NAMES(AluOp);
  NAMES(Intrinsic);
  NAMES(Attr);
  NAMES(DescriptorKind);
  NAMES(ShaderFeature);
  SIZE(AluInfo);
  SIZE(IntrinsicInfo);
  SIZE(AttrInfo);
  SIZE(Instr);
  SIZE(Use);
  SIZE(Block);
  SIZE(If);
  SIZE(Loop);
  SIZE(Function);
  SIZE(Param);
  SIZE(Variable);
  SIZE(Constant);
  SIZE(Type);
  SIZE(TypeTable);
  SIZE(Member);
  SIZE(InterfaceInfo);
  SIZE(ImageInfo);
  SIZE(TexInfo);
  SIZE(ExecutionModeEntry);
  SIZE(SpecConstant);
  SIZE(Builder);
  SIZE(Diagnostic);
  SIZE(Limits);
  SIZE(Options);
  SIZE(Specialization);
  SIZE(EntryPoint);
  SIZE(LoweringOptions);
  SIZE(Descriptor);
  SIZE(ShaderInfo);
  SIZE(DescriptorUse);
  SIZE(XfbOutput);
  SIZE(Divergence);
  std::printf("last TypeKind %d.\n", static_cast<int>(TypeKind::TensorView));
}
