#include "Session.h"

#include "Engine.h"
#include "Expectations.h"
#include "Pictures.h"
#include "script/Read.h"
#include "script/Scanner.h"
#include "tool/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::Error, llvm::Expected, llvm::StringRef;

namespace spirnir::runner {
namespace {

/// Runs the commands in order. Only dispatches and draws need the engine.
class Executor {
public:
  Executor(Session &session, Engine &engine)
      : session_(session), test_(session.test), engine_(engine), expectations_(session) {}

  Error run() {
    if (Error error = runAll(test_.commands))
      return llvm::joinErrors(expectations_.takeErrors(), std::move(error));
    if (!session_.settings.quiet && test_.isCase)
      printResults(test_, outcome_, session_.out);
    else if (!session_.settings.quiet)
      expectations_.printTally();
    Error errors = expectations_.takeErrors();
    if (session_.settings.image.empty())
      return errors;
    return llvm::joinErrors(std::move(errors), writePictures());
  }

private:
  Error runAll(std::span<const Command> commands) {
    for (size_t i = 0; i < commands.size(); ++i) {
      line_ = commands[i].line;
      if (const auto *repeat = std::get_if<Repeat>(&commands[i].action)) {
        for (uint32_t round = 0; round < repeat->count; ++round)
          if (Error error = runAll(commands.subspan(i + 1, repeat->length)))
            return error;
        i += repeat->length;
      } else if (Error error = std::visit([&](const auto &action) { return perform(action); },
                                          commands[i].action)) {
        return error;
      }
    }
    return Error::success();
  }

  Error perform(const Dispatch &dispatch) {
    outcome_ = {};
    return engine_.dispatch(dispatch, line_, outcome_);
  }

  Error perform(const Draw &draw) {
    std::vector<uint32_t> indices;
    if (Error error = session_.attempt(line_, [&] { indices = checkedIndices(draw); }))
      return error;
    if (!draw.range.count || !draw.range.instances)
      return Error::success();
    return engine_.draw(draw, indices, line_);
  }

  Error perform(const Clear &clear) {
    const Pipeline &pipeline = test_.pipelines[clear.pipeline];
    for (const auto &[location, attachment] : pipeline.colors)
      if (Error error = fill(attachment, clear.color))
        return error;
    return pipeline.depthStencil ? fill(*pipeline.depthStencil, clear.depthStencil)
                                 : Error::success();
  }

  Error perform(const Copy &copy) {
    test_.resources[copy.to].bytes = test_.resources[copy.from].bytes;
    return Error::success();
  }

  Error perform(const Write &write) {
    std::ranges::copy(write.bytes, &test_.resources[write.resource].bytes[write.offset]);
    return Error::success();
  }

  Error perform(const Repeat &) { llvm_unreachable("runAll() takes a repeat with its body"); }

  Error perform(const auto &expectation) {
    expectations_.check(expectation, line_, outcome_);
    return Error::success();
  }

  Error fill(Attachment attachment, const graphics::Color &color) {
    const graphics::Image image = test_.imageOf(attachment);
    const size_t size = image.format->bytes;
    image.format->encode(color, image.data);
    for (size_t i = 1, end = image.startOf(1); i < end; ++i)
      std::copy_n(image.data, size, image.data + i * size);
    return image.samples > 1 ? engine_.clearSamples(attachment.resource, color, line_)
                             : Error::success();
  }

  /// A shader may have written the indices, so only now is it known which vertices they name. Each
  /// has 32 bits, and all of them set where it restarts the primitive.
  std::vector<uint32_t> checkedIndices(const Draw &draw) const {
    const graphics::DrawRange &range = draw.range;
    std::vector<uint32_t> indices(range.indexed ? range.count : 0);
    uint64_t vertices = range.indexed || !range.count ? 0 : range.first + range.count;
    for (uint32_t i = 0; i < indices.size(); ++i) {
      const Resource &source = test_.resources[draw.indices];
      const Format &format = source.element.formatOf(0);
      indices[i] = format.load(source.bytes, range.first + i);
      if (test_.pipelines[draw.pipeline].state.primitiveRestart &&
          indices[i] == llvm::maxUIntN(format.bitSize))
        indices[i] = UINT32_MAX;
      else
        vertices = std::max(vertices, uint64_t{indices[i]} + 1);
    }
    for (const VertexInput &input : draw.inputs) {
      const Resource &source = test_.resources[input.resource];
      const uint64_t needed = input.perInstance ? range.firstInstance + range.instances : vertices;
      if (needed &&
          input.offset + (needed - 1) * input.stride + input.format->bytes > source.bytes.size())
        fail("the draw reads element ", needed - 1, " of ", source.name, ", which has only ",
             counted(source.bytes.size(), "byte"));
    }
    return indices;
  }

  Error writePictures() {
    std::optional<Comparison> shown = expectations_.takeComparison();
    if (!shown)
      shown = lastPicture(test_);
    if (!shown)
      return tool::fail(tool::Status::Usage, session_.place(0), "--image: the test has no image");
    return writeComparison(*shown, session_.settings.image);
  }

  Session &session_;
  Test &test_;
  Engine &engine_;
  Expectations expectations_;
  interpret::Outcome outcome_;
  uint32_t line_ = 0;
};

/// It may fail().
std::string readNamedFile(const std::string &path, bool isText, const Limits &limits) {
  llvm::sys::fs::file_status status;
  if (std::error_code error = llvm::sys::fs::status(path, status))
    fail("cannot read ", path, ": ", error.message());
  if (!llvm::sys::fs::is_regular_file(status)) // A pipe or a device might never end.
    fail("cannot read ", path, ": it is not a regular file");
  if (status.getSize() > limits.moduleBytes)
    failLimit(concat("the size of ", path), "module-bytes", limits.moduleBytes);
  Expected<std::string> contents = isText ? tool::readText(path) : tool::readFile(path);
  if (!contents)
    fail(llvm::toString(contents.takeError()));
  return std::move(*contents);
}

} // namespace

std::string Session::place(uint32_t line) const {
  return concat(tool::displayName(path).str(), line ? concat(":", line) : "");
}

Error Session::attempt(uint32_t line, llvm::function_ref<void()> work) const {
  Diagnostics diagnostics;
  guarded(diagnostics, [&] { atLine(line, work); });
  return tool::tell(diagnostics, path, log);
}

std::string pathFrom(StringRef test, StringRef path) {
  namespace paths = llvm::sys::path;
  std::string slashed = paths::convert_to_slash(path, paths::Style::windows);
  if (paths::is_absolute(slashed))
    return slashed;
  const StringRef folder = paths::parent_path(test);
  return concat(folder.empty() ? "." : folder.str(), "/", slashed);
}

Error runFile(const Settings &settings, StringRef path, llvm::raw_ostream &out,
              llvm::raw_ostream &log) {
  Expected<std::string> text = tool::readText(path);
  if (!text)
    return text.takeError();
  Session session{settings, path.str(), Test(settings.limits), out, log};
  auto readFile = [&](StringRef name, bool isText) {
    return readNamedFile(pathFrom(path, name), isText, settings.limits);
  };
  if (Error error =
          session.attempt(0, [&] { session.test = readTest(*text, settings.limits, readFile); }))
    return error;
  if (!session.test.isCase && !settings.module.empty())
    return tool::fail(tool::Status::Usage, session.place(0),
                      "--module is for a case file, and this is a script");
  if (session.test.isCase && session.test.shaders.front().text.empty() && settings.module.empty())
    return tool::fail(tool::Status::Refused, session.place(0),
                      "the case needs \"module\", or else the option --module");

  std::unique_ptr<Engine> engine;
  if (Error error = session.attempt(0, [&] {
        engine = settings.gpu ? makeDeviceEngine(session) : makeInterpreterEngine(session);
      }))
    return error;
  return Executor(session, *engine).run();
}

} // namespace spirnir::runner
