// Reads AmberScript in one pass: a name is declared before it is used. Declarations.cpp has the
// top level, shaders and samplers; the other files are named for what they read.
#pragma once

#include "script/Read.h"
#include "script/Syntax.h"

#include "llvm/ADT/StringMap.h"

namespace spirnir::runner::amber {

/// The things of one kind that a script has named.
template <class T> class Names {
public:
  explicit Names(const char *kind) : kind_(kind) {}

  T *find(llvm::StringRef name) {
    auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : &found->second;
  }
  /// Takes a word, which must be a declared name.
  T &use(Scanner &in) {
    const llvm::StringRef name = in.word(concat("the name of a ", kind_));
    T *found = find(name);
    if (!found)
      in.reject("no ", kind_, " is named '", name.str(), "'");
    return *found;
  }
  void declare(const Scanner &in, llvm::StringRef name, T value) {
    if (entries_.size() == kMaxDeclarations)
      in.reject("a script may declare at most ", kMaxDeclarations, " of each kind, such as ",
                kind_);
    if (!entries_.try_emplace(name, std::move(value)).second)
      in.reject("another ", kind_, " is named '", name.str(), "'");
  }

private:
  const char *kind_;
  llvm::StringMap<T> entries_;
};

/// A pipeline, and what its draws and clears take from it.
struct PipelineEntry {
  uint32_t position = 0;
  std::vector<VertexInput> inputs;
  uint32_t indices = kNone;
  Clear clear;
};

struct Structure {
  Element element;
  uint32_t alignment = 1;
};

class Reader {
public:
  Reader(llvm::StringRef text, Test &test, FileReader readFile)
      : in_(text), test_(test), readFile_(readFile) {}

  void run();

private:
  // Declarations.cpp
  void readStatement();
  /// Reads each line of a block, whose first line has been read, and then its END.
  void readBlock(const char *what, llvm::function_ref<void()> readLine);
  llvm::StringRef readVerbatimBlock(const char *what);
  bool readSwitch();
  void readRequirement(Requirement::Kind kind);
  std::optional<Stage> readShaderType();
  void readShader();
  void readSampler();

  // Buffers.cpp
  void readStruct();
  std::optional<DataType> readDataType();
  Element readElement();
  void readBuffer(bool isImage);
  void readInitializer(Resource &resource, uint64_t elements);
  void readData(Scanner &in, Resource &resource, bool endsWithEnd);
  void readDataFile(Resource &resource);

  // Pipelines.cpp
  void readPipeline(bool isDerived);
  void readPipelineLine(Pipeline &pipeline, PipelineEntry &entry);
  void readAttach(Pipeline &pipeline);
  PipelineStage &readAttachedShader(Pipeline &pipeline);
  void readSubgroup(PipelineStage &stage);
  void readBind(Pipeline &pipeline);
  void readDescriptors(Pipeline &pipeline, std::vector<Binding> bindings);
  void readVertexData(PipelineEntry &entry);
  void addDefaultAttachments(Pipeline &pipeline);

  // State.cpp
  bool readState(graphics::PipelineState &state);
  void readDepth(graphics::DepthState &depth);
  void readStencil(graphics::PipelineState &state);
  void readBlend(graphics::PipelineState &state);

  // Commands.cpp
  bool readCommand();
  void readRepeat();
  PipelineEntry &readGraphicsPipeline();
  Command readRun();
  Draw readDrawArray(const PipelineEntry &entry);
  Command readExpect();
  ExpectPixels readExpectPixels(uint32_t resource, uint32_t x);

  Scanner in_;
  Test &test_;
  FileReader readFile_;
  Names<uint32_t> shaders_{"shader"}, buffers_{"buffer"};
  Names<graphics::Sampler> samplers_{"sampler"};
  Names<PipelineEntry> pipelines_{"pipeline"};
  Names<Structure> structs_{"struct"};
  Names<ShaderSource> virtualFiles_{"virtual file"}; ///< Only their text and line.
};

} // namespace spirnir::runner::amber
