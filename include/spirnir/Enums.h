// The IR's small enumerations, each listed once beside its name in the text form.
#pragma once

#include "spirnir/Api.h"

namespace spirnir {

#define SPIRNIR_ENUMERATOR(id, ...) id,
#define SPIRNIR_ENUMERATOR_TEXT(id, text) text,
#define SPIRNIR_ENUM(Name, LIST)                                                                   \
  enum class Name : uint8_t { LIST(SPIRNIR_ENUMERATOR) };                                          \
  template <> struct EnumNames<Name> {                                                             \
    static constexpr std::string_view all[] = {LIST(SPIRNIR_ENUMERATOR_TEXT)};                     \
  };

// clang-format off
#define SPIRNIR_STAGES(X) \
  X(Vertex, "vertex") X(TessCtrl, "tess_ctrl") X(TessEval, "tess_eval") X(Geometry, "geometry") \
  X(Fragment, "fragment") X(Compute, "compute") X(Task, "task") X(Mesh, "mesh") \
  X(RayGen, "raygen") X(AnyHit, "any_hit") X(ClosestHit, "closest_hit") X(Miss, "miss") \
  X(Intersection, "intersection") X(Callable, "callable") X(Kernel, "kernel")
SPIRNIR_ENUM(Stage, SPIRNIR_STAGES)

/// Where a variable lives. `uniform` holds every opaque descriptor but storage images, and OpenGL's
/// loose uniforms.
/// `mem_constant` is read-only data that goes with the shader, as its variable's initializer.
/// No variable is `generic`: such a deref leads into global, shared or function_temp memory.
#define SPIRNIR_MODES(X) \
  X(FunctionTemp, "function_temp") X(ShaderTemp, "shader_temp") X(ShaderIn, "shader_in") \
  X(ShaderOut, "shader_out") X(SystemValue, "system_value") X(Uniform, "uniform") \
  X(Image, "image") X(Ubo, "ubo") X(Ssbo, "ssbo") X(PushConst, "push_const") X(Shared, "shared") \
  X(Global, "global") X(TaskPayload, "task_payload") X(RayPayload, "ray_payload") \
  X(IncomingRayPayload, "incoming_ray_payload") X(CallableData, "callable_data") \
  X(IncomingCallableData, "incoming_callable_data") X(RayHitAttrib, "ray_hit_attrib") \
  X(ShaderRecord, "shader_record") X(HitObjectAttrib, "hit_object_attrib") \
  X(TileImage, "tile_image") X(Constant, "mem_constant") \
  X(AtomicCounter, "atomic_counter") X(Generic, "generic")
SPIRNIR_ENUM(Mode, SPIRNIR_MODES)

/// Qualifiers of a variable, a member or one access. An access repeats those of what it reaches.
#define SPIRNIR_ACCESSES(X) \
  X(Coherent, "coherent") X(Volatile, "volatile") X(Restrict, "restrict") X(Aliased, "aliased") \
  X(NonWritable, "readonly") X(NonReadable, "writeonly") X(NonUniform, "non_uniform") \
  X(NonTemporal, "non_temporal") X(NonPrivate, "non_private") \
  X(MakeAvailable, "make_available") X(MakeVisible, "make_visible")
SPIRNIR_ENUM(Access, SPIRNIR_ACCESSES)

/// `exact` is NoContraction. `fast_math` says that the seven flags after it are all the freedom
/// that this instruction has, in place of the shader's float controls.
#define SPIRNIR_INSTR_FLAGS(X) \
  X(NonUniform, "non_uniform") X(RelaxedPrecision, "mediump") X(Exact, "exact") \
  X(NoSignedWrap, "nsw") X(NoUnsignedWrap, "nuw") X(FastMath, "fast_math") X(NotNaN, "nnan") \
  X(NotInf, "ninf") X(NoSignedZero, "nsz") X(AllowRecip, "arcp") X(AllowContract, "contract") \
  X(AllowReassoc, "reassoc") X(AllowTransform, "transform")
SPIRNIR_ENUM(InstrFlag, SPIRNIR_INSTR_FLAGS)

#define SPIRNIR_INTERPOLATIONS(X) \
  X(Smooth, "smooth") X(Flat, "flat") X(NoPerspective, "noperspective") X(Explicit, "explicit")
SPIRNIR_ENUM(Interpolation, SPIRNIR_INTERPOLATIONS)

/// `per_vertex` is a fragment input with one element for each vertex of the primitive.
/// `single` is not an array of vertices or primitives, though the stage's other variables are.
#define SPIRNIR_IO_FLAGS(X) \
  X(Centroid, "centroid") X(Sample, "sample") X(Patch, "patch") X(Invariant, "invariant") \
  X(PerPrimitive, "per_primitive") X(PerVertex, "per_vertex") \
  X(OverrideCoverage, "override_coverage") \
  X(ViewportRelative, "viewport_relative") \
  X(Single, "single") \
  X(SecondaryViewportRelative, "secondary_viewport_relative") \
  X(Passthrough, "passthrough") \
  X(PerView, "per_view")
SPIRNIR_ENUM(IoFlag, SPIRNIR_IO_FLAGS)

#define SPIRNIR_IMAGE_DIMS(X) \
  X(Dim1D, "1D") X(Dim2D, "2D") X(Dim3D, "3D") X(Cube, "Cube") X(Rect, "Rect") \
  X(Buffer, "Buffer") X(Subpass, "Subpass") X(Tile, "Tile")
SPIRNIR_ENUM(ImageDim, SPIRNIR_IMAGE_DIMS)

/// Numbered as in SPIR-V.
#define SPIRNIR_IMAGE_FORMATS(X) \
  X(Unknown, "none") X(Rgba32f, "rgba32f") X(Rgba16f, "rgba16f") X(R32f, "r32f") \
  X(Rgba8, "rgba8") X(Rgba8Snorm, "rgba8_snorm") X(Rg32f, "rg32f") X(Rg16f, "rg16f") \
  X(R11fG11fB10f, "r11f_g11f_b10f") X(R16f, "r16f") X(Rgba16, "rgba16") X(Rgb10A2, "rgb10_a2") \
  X(Rg16, "rg16") X(Rg8, "rg8") X(R16, "r16") X(R8, "r8") X(Rgba16Snorm, "rgba16_snorm") \
  X(Rg16Snorm, "rg16_snorm") X(Rg8Snorm, "rg8_snorm") X(R16Snorm, "r16_snorm") \
  X(R8Snorm, "r8_snorm") X(Rgba32i, "rgba32i") X(Rgba16i, "rgba16i") X(Rgba8i, "rgba8i") \
  X(R32i, "r32i") X(Rg32i, "rg32i") X(Rg16i, "rg16i") X(Rg8i, "rg8i") X(R16i, "r16i") \
  X(R8i, "r8i") X(Rgba32ui, "rgba32ui") X(Rgba16ui, "rgba16ui") X(Rgba8ui, "rgba8ui") \
  X(R32ui, "r32ui") X(Rgb10A2ui, "rgb10_a2ui") X(Rg32ui, "rg32ui") X(Rg16ui, "rg16ui") \
  X(Rg8ui, "rg8ui") X(R16ui, "r16ui") X(R8ui, "r8ui") X(R64ui, "r64ui") X(R64i, "r64i")
SPIRNIR_ENUM(ImageFormat, SPIRNIR_IMAGE_FORMATS)

/// From narrowest to widest.
#define SPIRNIR_SCOPES(X) \
  X(None, "none") X(Invocation, "invocation") X(Subgroup, "subgroup") \
  X(ShaderCall, "shader_call") X(Workgroup, "workgroup") X(QueueFamily, "queue_family") \
  X(Device, "device")
SPIRNIR_ENUM(Scope, SPIRNIR_SCOPES)

#define SPIRNIR_SEMANTICS(X) \
  X(Acquire, "acquire") X(Release, "release") X(MakeAvailable, "make_available") \
  X(MakeVisible, "make_visible") X(Volatile, "volatile")
SPIRNIR_ENUM(Semantics, SPIRNIR_SEMANTICS)

/// The memory that a barrier or an atomic orders.
#define SPIRNIR_MEMORY_CLASSES(X) \
  X(Buffer, "buffer") X(Shared, "shared") X(Image, "image") X(Output, "output") \
  X(AtomicCounter, "atomic_counter")
SPIRNIR_ENUM(MemoryClass, SPIRNIR_MEMORY_CLASSES)

/// An atomic also reads, writes or does both.
#define SPIRNIR_MEMORY_USES(X) X(Read, "read") X(Write, "write") X(Atomic, "atomic")
SPIRNIR_ENUM(MemoryUse, SPIRNIR_MEMORY_USES)

/// The API whose rules a module follows.
#define SPIRNIR_ENVIRONMENTS(X) X(Vulkan, "vulkan") X(OpenGl, "opengl") X(OpenCl, "opencl")
SPIRNIR_ENUM(Environment, SPIRNIR_ENVIRONMENTS)

/// OpenCL's also say how many bits an address has in memory.
#define SPIRNIR_MEMORY_MODELS(X) \
  X(Glsl450, "glsl450") X(Vulkan, "vulkan") X(OpenCl32, "opencl32") X(OpenCl64, "opencl64")
SPIRNIR_ENUM(MemoryModel, SPIRNIR_MEMORY_MODELS)

/// A kernel's argument is a value, a pointer into one of three address spaces, an image or a sampler.
/// The last two kinds follow those that the kernel declares, and are the driver's to give.
#define SPIRNIR_ARGUMENT_KINDS(X) \
  X(Value, "value") X(Global, "global") X(Constant, "constant") X(Local, "local") \
  X(Image, "image") X(Sampler, "sampler") X(InlineSampler, "inline_sampler") \
  X(PrintfBuffer, "printf_buffer")
SPIRNIR_ENUM(ArgumentKind, SPIRNIR_ARGUMENT_KINDS)

#define SPIRNIR_ATOMIC_OPS(X) \
  X(IAdd, "iadd") X(IMin, "imin") X(UMin, "umin") X(IMax, "imax") X(UMax, "umax") X(IAnd, "iand") \
  X(IOr, "ior") X(IXor, "ixor") X(Exchange, "xchg") X(FAdd, "fadd") X(FMin, "fmin") X(FMax, "fmax")
SPIRNIR_ENUM(AtomicOp, SPIRNIR_ATOMIC_OPS)

#define SPIRNIR_TEX_OPS(X) \
  X(Tex, "tex") X(Txb, "txb") X(Txl, "txl") X(Txd, "txd") X(Txf, "txf") X(TxfMs, "txf_ms") \
  X(Txs, "txs") X(Lod, "lod") X(Tg4, "tg4") X(QueryLevels, "query_levels") \
  X(TextureSamples, "texture_samples") X(FragmentFetch, "fragment_fetch_amd") \
  X(FragmentMaskFetch, "fragment_mask_fetch_amd")
SPIRNIR_ENUM(TexOp, SPIRNIR_TEX_OPS)

/// What a source of a texture instruction is for. A combined image is both texture and sampler.
#define SPIRNIR_TEX_SRCS(X) \
  X(Texture, "texture_deref") X(Sampler, "sampler_deref") X(Coord, "coord") \
  X(Projector, "projector") X(Comparator, "comparator") X(Offset, "offset") X(Bias, "bias") \
  X(Lod, "lod") X(MinLod, "min_lod") X(MsIndex, "ms_index") X(Ddx, "ddx") X(Ddy, "ddy") \
  X(GatherOffset0, "gather_offset0") X(GatherOffset1, "gather_offset1") \
  X(GatherOffset2, "gather_offset2") X(GatherOffset3, "gather_offset3")
SPIRNIR_ENUM(TexSrc, SPIRNIR_TEX_SRCS)

/// How the bits of a number are read.
#define SPIRNIR_SCALAR_KINDS(X) \
  X(Bool, "bool") X(Int, "int") X(Uint, "uint") X(Float, "float") X(BFloat, "bfloat") \
  X(FloatE4M3, "e4m3fn") X(FloatE5M2, "e5m2")
SPIRNIR_ENUM(ScalarKind, SPIRNIR_SCALAR_KINDS)

#define SPIRNIR_DEREF_KINDS(X) \
  X(Var, "deref_var") X(Array, "deref_array") X(Struct, "deref_struct") X(Cast, "deref_cast") \
  X(PtrAsArray, "deref_ptr_as_array")
SPIRNIR_ENUM(DerefKind, SPIRNIR_DEREF_KINDS)

/// `halt` ends the invocation from any function, without discarding it.
#define SPIRNIR_JUMP_KINDS(X) \
  X(Break, "break") X(Continue, "continue") X(Return, "return") X(Halt, "halt")
SPIRNIR_ENUM(JumpKind, SPIRNIR_JUMP_KINDS)

/// The author's wish for an if (flatten), a loop (unroll) or a function (inline).
#define SPIRNIR_HINTS(X) X(None, "none") X(Always, "always") X(Never, "never")
SPIRNIR_ENUM(Hint, SPIRNIR_HINTS)

/// `any` is of SPV_NV_cooperative_matrix, whose types do not say.
#define SPIRNIR_MATRIX_USES(X) X(A, "a") X(B, "b") X(Accumulator, "accumulator") \
  X(Any, "any")
SPIRNIR_ENUM(MatrixUse, SPIRNIR_MATRIX_USES)

#define SPIRNIR_MATRIX_LAYOUTS(X) X(RowMajor, "row_major") X(ColumnMajor, "column_major") \
  X(RowBlockedInterleaved, "row_blocked_interleaved") \
  X(ColumnBlockedInterleaved, "column_blocked_interleaved")
SPIRNIR_ENUM(MatrixLayout, SPIRNIR_MATRIX_LAYOUTS)

/// Bit positions as in SPIR-V's cooperative matrix operands.
#define SPIRNIR_MULADD_FLAGS(X) \
  X(SignedA, "signed_a") X(SignedB, "signed_b") X(SignedC, "signed_c") \
  X(SignedResult, "signed_result") X(Saturate, "saturate")
SPIRNIR_ENUM(MulAddFlag, SPIRNIR_MULADD_FLAGS)

/// Which elements of a cooperative matrix are combined. Bit positions as in SPIR-V.
#define SPIRNIR_REDUCE_FLAGS(X) X(Row, "row") X(Column, "column") X(Quad, "quad")
SPIRNIR_ENUM(ReduceFlag, SPIRNIR_REDUCE_FLAGS)

#define SPIRNIR_ROBUSTNESS(X) \
  X(None, "none") X(PerComponent, "per_component") X(PerElement, "per_element")
SPIRNIR_ENUM(Robustness, SPIRNIR_ROBUSTNESS)

/// What can be read from a ray query or a hit object.
#define SPIRNIR_RAY_VALUES(X) \
  X(IntersectionType, "intersection_type") X(T, "t") X(TMin, "tmin") X(TMax, "tmax") \
  X(RayFlags, "flags") X(InstanceCustomIndex, "instance_custom_index") \
  X(InstanceId, "instance_id") X(SbtIndex, "sbt_index") X(GeometryIndex, "geometry_index") \
  X(PrimitiveIndex, "primitive_index") X(Barycentrics, "barycentrics") X(FrontFace, "front_face") \
  X(CandidateAabbOpaque, "candidate_aabb_opaque") X(ObjectRayDirection, "object_ray_direction") \
  X(ObjectRayOrigin, "object_ray_origin") X(WorldRayDirection, "world_ray_direction") \
  X(WorldRayOrigin, "world_ray_origin") X(ObjectToWorld, "object_to_world") \
  X(WorldToObject, "world_to_object") X(TriangleVertexPositions, "triangle_vertex_positions") \
  X(ClusterId, "cluster_id") X(HitKind, "hit_kind") X(CurrentTime, "current_time") \
  X(ShaderRecordHandle, "shader_record_handle") X(IsEmpty, "is_empty") X(IsHit, "is_hit") \
  X(IsMiss, "is_miss") \
  X(IsSphere, "is_sphere") X(SpherePosition, "sphere_position") X(SphereRadius, "sphere_radius") \
  X(IsLss, "is_lss") X(LssPositions, "lss_positions") X(LssRadii, "lss_radii") \
  X(LssHitValue, "lss_hit_value")
SPIRNIR_ENUM(RayValue, SPIRNIR_RAY_VALUES)

/// Squared or absolute differences: of one block, the least in a window, or of four in a row.
#define SPIRNIR_BLOCK_MATCHES(X) \
  X(Ssd, "ssd") X(Sad, "sad") X(WindowSsd, "window_ssd") X(WindowSad, "window_sad") \
  X(GatherSsd, "gather_ssd") X(GatherSad, "gather_sad")
SPIRNIR_ENUM(BlockMatch, SPIRNIR_BLOCK_MATCHES)

/// In the order of the members of OpImageSampleFootprintNV's result.
#define SPIRNIR_FOOTPRINT_PARTS(X) \
  X(SingleLevel, "single_level") X(Anchor, "anchor") X(Offset, "offset") X(Mask, "mask") \
  X(Lod, "lod") X(Granularity, "granularity")
SPIRNIR_ENUM(FootprintPart, SPIRNIR_FOOTPRINT_PARTS)

/// How a cooperative vector's numbers are read. Four packed ones share 32 bits, the first lowest.
#define SPIRNIR_COMPONENT_TYPES(X) \
  X(F16, "f16") X(F32, "f32") X(F64, "f64") X(I8, "i8") X(I16, "i16") X(I32, "i32") X(I64, "i64") \
  X(U8, "u8") X(U16, "u16") X(U32, "u32") X(U64, "u64") X(I8Packed, "i8_packed") \
  X(U8Packed, "u8_packed") X(E4M3, "e4m3") X(E5M2, "e5m2")
SPIRNIR_ENUM(ComponentType, SPIRNIR_COMPONENT_TYPES)

/// Of the matrix that multiplies a cooperative vector. Numbered as in SPIR-V.
#define SPIRNIR_WEIGHT_LAYOUTS(X) \
  X(RowMajor, "row_major") X(ColumnMajor, "column_major") \
  X(InferencingOptimal, "inferencing_optimal") X(TrainingOptimal, "training_optimal")
SPIRNIR_ENUM(WeightLayout, SPIRNIR_WEIGHT_LAYOUTS)
// clang-format on

/// Named as in SPIR-V.
enum class BuiltIn : uint8_t {
  None,
#define SPIRNIR_BUILT_IN(id, ...) id,
#include "spirnir/BuiltIns.def"
};
template <> struct EnumNames<BuiltIn> {
  static constexpr std::string_view all[] = {
      "None",
#define SPIRNIR_BUILT_IN(id, ...) #id,
#include "spirnir/BuiltIns.def"
  };
};

/// Named as in SPIR-V. The forms that take IDs are resolved to those that take literals.
enum class ExecutionMode : uint8_t {
#define SPIRNIR_EXECUTION_MODE(id, ...) id,
#include "spirnir/ExecutionModes.def"
};
template <> struct EnumNames<ExecutionMode> {
  static constexpr std::string_view all[] = {
#define SPIRNIR_EXECUTION_MODE(id, ...) #id,
#include "spirnir/ExecutionModes.def"
  };
};

} // namespace spirnir
