#include "Compile.h"

#include "support/Failure.h"
#include "tool/Files.h"
#include "tool/Module.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using llvm::Error, llvm::Expected, llvm::StringRef;

namespace spirnir::runner {
namespace {

using tool::Status;

/// Empty if PATH has none of them.
std::string findProgram(std::initializer_list<StringRef> names) {
  for (StringRef name : names)
    if (llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name))
      return *path;
  return "";
}

/// Runs a program that reads its standard input, and writes the file named after -o.
Expected<std::string> filter(StringRef program, std::vector<std::string> options, StringRef input,
                             StringRef place) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("spirnir-run", folder))
    return tool::fail(Status::Usage, place, "cannot make a temporary folder: " + error.message());
  auto remove = llvm::make_scope_exit([&] { std::ignore = fs::remove_directories(folder); });
  const std::string in = (folder + "/in").str(), out = (folder + "/out").str();
  const std::string said = (folder + "/said").str();
  if (Error error = tool::writeFile(in, input))
    return error;

  options.insert(options.begin(), program.str());
  options.insert(options.end(), {"-o", out});
  std::string trouble;
  const int status = llvm::sys::ExecuteAndWait(
      program, std::vector<StringRef>(options.begin(), options.end()), std::nullopt,
      {StringRef(in), StringRef(said), StringRef(said)}, 0, 0, &trouble);
  if (status < 0)
    return tool::fail(Status::Usage, place, "cannot run " + program + ": " + trouble);
  if (status == 0 && fs::exists(out))
    return tool::readFile(out);
  Expected<std::string> text = tool::readText(said);
  if (!text)
    return text.takeError();
  std::vector<std::string> lines;
  for (StringRef line : llvm::split(*text, '\n'))
    if (!line.trim().empty() && line != "stdin")
      lines.push_back(("  " + line.rtrim()).str());
  return tool::fail(Status::Refused, place, program + " refuses the shader:", lines);
}

/// Makes glslang count lines as the script does. Nothing may come before #version.
std::string withScriptLines(const ShaderSource &source) {
  const StringRef text = source.text;
  uint32_t line = source.line;
  for (StringRef each : llvm::split(text, '\n')) {
    ++line;
    if (source.line && each.ltrim().starts_with("#version") && !each.contains("/*"))
      return concat(std::string(text.begin(), each.end()), "\n#line ", line,
                    std::string(each.end(), text.end()));
  }
  return source.text;
}

Expected<std::string> compileWithGlslang(const ShaderSource &source, uint32_t minor,
                                         StringRef place) {
  const std::string program = findProgram({"glslang", "glslangValidator"});
  if (program.empty())
    return tool::fail(Status::Usage, place,
                      "this shader needs glslang or glslangValidator, and PATH has neither");
  // By Stage, and by the minor version of SPIR-V.
  constexpr const char *kStages[] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
  constexpr int kVulkanMinors[] = {0, 1, 1, 1, 1, 2, 3};
  std::vector<std::string> options = {"--quiet",
                                      "-V",
                                      "-g",
                                      "--target-env",
                                      concat("vulkan1.", kVulkanMinors[minor]),
                                      "--target-env",
                                      concat("spirv1.", minor),
                                      "--stdin",
                                      "-S",
                                      kStages[static_cast<size_t>(*source.stage)]};
  if (source.language == ShaderSource::Language::Hlsl)
    options.insert(options.end(), {"-D", "-e", "main"});
  return filter(program, std::move(options), withScriptLines(source), place);
}

Expected<std::string> assemble(const Session &session, const ShaderSource &source, uint32_t version,
                               StringRef place) {
  // Blank lines make an error's line the script's.
  const std::string text = std::string(std::max(source.line, 1U) - 1, '\n') + source.text;
  Expected<std::string> module =
      tool::toModule({tool::ShaderFile::Kind::Assembly,
                      source.line ? session.place(0) : place.str(), text, version});
  // The assembler on PATH may know newer instructions than the one that is linked in.
  if (const std::string program = module ? "" : findProgram({"spirv-as"}); !program.empty()) {
    Expected<std::string> other =
        filter(program, {"--target-env", concat("spv1.", version >> 8 & 0xff), "-"}, text, place);
    llvm::consumeError(other ? module.takeError() : other.takeError());
    if (other)
      return other;
  }
  return module;
}

} // namespace

Expected<std::string> compile(const Session &session, const ShaderSource &source) {
  const uint32_t version = source.version ? source.version : session.settings.spirvVersion;
  const std::string place = placeOf(session, source);
  switch (source.language) {
  case ShaderSource::Language::Binary: return source.text;
  case ShaderSource::Language::Assembly: return assemble(session, source, version, place);
  default: return compileWithGlslang(source, version >> 8 & 0xff, place);
  }
}

std::string placeOf(const Session &session, const ShaderSource &source) {
  return source.line ? session.place(source.line - 1)
                     : concat(session.place(0), " (shader ", source.name, ")");
}

Expected<std::string> optimize(StringRef module, llvm::ArrayRef<std::string> options,
                               StringRef place) {
  const std::string program = findProgram({"spirv-opt"});
  if (program.empty())
    return tool::fail(Status::Usage, place, "SHADER_OPTIMIZATION needs spirv-opt on PATH");
  std::vector<std::string> all = options.vec();
  all.emplace_back("-");
  return filter(program, std::move(all), module, place);
}

} // namespace spirnir::runner
