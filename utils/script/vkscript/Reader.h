// Reads VkScript. Its sections may come in any order, so the test section is read last. A script
// has one framebuffer and one state that its commands change, so a draw takes a copy of that state
// as its pipeline. Every pipeline gets all the script's buffers.
#pragma once

#include "script/Read.h"
#include "script/Syntax.h"

namespace spirnir::runner::vkscript {

class Reader {
public:
  explicit Reader(Test &test) : test_(test) {}

  void run(llvm::StringRef text);

private:
  // Sections.cpp
  void readSection(llvm::StringRef header, llvm::StringRef body, uint32_t line);
  void readRequirement();
  void readShader(llvm::StringRef header, llvm::StringRef body, uint32_t line);
  void readVertexData();
  void readIndices();

  // Commands.cpp
  void readCommand();
  template <class Action> void add(Action action) {
    test_.commands.push_back({in_.line(), std::move(action)});
  }
  /// The position of a pipeline with the present state.
  uint32_t snapshot(bool isGraphics);
  bool readEntryPoint();
  void readDraw();
  void readClear();
  uint32_t readBuffer(DescriptorKind kind);
  void readWrite(uint32_t resource, bool isStd140);
  void readProbeValues();
  void readProbePixels(bool isRelative);

  Test &test_;
  Scanner in_{""};
  std::vector<Scanner> tests_;
  const graphics::TexelFormat *colorFormat_ = graphics::TexelFormat::find("B8G8R8A8_UNORM");
  const graphics::TexelFormat *depthFormat_ = nullptr;
  Pipeline current_; ///< With the stages of both kinds.
  /// The last compute and graphics pipeline, if the state is still theirs.
  uint32_t snapshots_[2] = {kNone, kNone};
  std::vector<Binding> bindings_;
  uint32_t pushConstants_ = kNone, indices_ = kNone;
  std::vector<VertexInput> inputs_;
  Clear clear_;
  std::optional<std::array<Tolerance, 4>> tolerances_;
};

// Words.cpp
std::optional<Stage> readStage(Scanner &in);
/// Such as "float", "u8vec3" or "dmat2x4".
std::optional<DataType> parseDataType(llvm::StringRef text);
graphics::Topology readTopology(Scanner &in);
/// Reads a command that sets a member of the state, if one comes.
bool readState(Scanner &in, graphics::PipelineState &state);

} // namespace spirnir::runner::vkscript
