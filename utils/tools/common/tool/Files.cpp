#include "tool/Files.h"

#include "tool/TemporaryFile.h"
#include "tool/Tool.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdio>
#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace spirnir::tool {
namespace {

std::error_code fill(raw_fd_ostream &os, bool close, Producer produce) {
  produce(os);
  if (close)
    os.close();
  else
    os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error;
}

std::error_code writeInPlace(StringRef path, Producer produce) {
  std::error_code error;
  raw_fd_ostream os(path, error);
  return error ? error : fill(os, /*close=*/path != "-", produce);
}

/// What a symbolic link leads to, whether or not that exists yet. The links form no circle.
std::string behindLinks(StringRef path) {
  std::filesystem::path target = path.str();
  for (std::error_code noLink;;) {
    std::filesystem::path next = std::filesystem::read_symlink(target, noLink);
    if (noLink)
      return target;
    target = target.parent_path() / next;
  }
}

bool isStandardOutput(const fs::file_status &file) {
  fs::file_status output;
  return !fs::status(fileno(stdout), output) && fs::equivalent(file, output);
}

/// Writes beside the file, then renames. `old` is the status of what `path` leads to, if anything.
std::error_code replace(StringRef path, const fs::file_status &old, Producer produce) {
  if (fs::exists(old))
    if (std::error_code error = fs::access(path, fs::AccessMode::Write))
      return error;
  // A symbolic link stays one, and the file behind it keeps its permissions.
  std::string target = behindLinks(path);
  std::error_code error;
  TemporaryFile temporary(target, error);
  if (error)
    return error;
  raw_fd_ostream os(temporary.descriptor(), /*shouldClose=*/true);
  error = fill(os, /*close=*/true, produce);
  if (!error && fs::exists(old))
    error = fs::setPermissions(temporary.path(), old.permissions());
  return error ? error : fs::rename(temporary.path(), target);
}

std::error_code writeOrReplace(StringRef path, Producer produce) {
  if (path == "-")
    return writeInPlace(path, produce);
  fs::file_status old;
  if (std::error_code error = fs::status(path, old))
    return error == std::errc::no_such_file_or_directory ? replace(path, old, produce) : error;
  // /dev/stdout may lead to a log that the shell appends to, or that others write to as well.
  if (isStandardOutput(old))
    return writeInPlace("-", produce);
  return fs::is_regular_file(old) ? replace(path, old, produce) : writeInPlace(path, produce);
}

} // namespace

StringRef displayName(StringRef path) { return path == "-" ? "<stdin>" : path; }

Expected<std::string> readFile(StringRef path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (buffer)
    return (*buffer)->getBuffer().str();
  if (buffer.getError() == std::errc::is_a_directory)
    return fail(Status::Usage, displayName(path), "this is a folder, not a file");
  return fail(Status::Usage, displayName(path), "cannot read: " + buffer.getError().message());
}

std::string decodeText(std::string bytes) {
  ArrayRef<char> raw(bytes.data(), bytes.size());
  if (std::string utf8; hasUTF16ByteOrderMark(raw) && convertUTF16ToUTF8String(raw, utf8))
    bytes = std::move(utf8);
  StringRef rest = bytes;
  rest.consume_front("\xef\xbb\xbf");
  if (rest.size() == bytes.size() && !rest.contains('\r'))
    return bytes;

  std::string text;
  text.reserve(rest.size());
  for (size_t i = 0; i < rest.size(); ++i)
    if (!rest.substr(i).starts_with("\r\n"))
      text += rest[i] == '\r' ? '\n' : rest[i];
  return text;
}

Expected<std::string> readText(StringRef path) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  return decodeText(std::move(*bytes));
}

Error writeFile(StringRef path, StringRef contents) {
  return writeFile(path, [&](raw_ostream &os) { os << contents; });
}

Error writeFile(StringRef path, Producer produce) {
  if (std::error_code error = writeOrReplace(path, produce))
    return fail(Status::Usage, path == "-" ? "<stdout>" : path, "cannot write: " + error.message());
  return Error::success();
}

} // namespace spirnir::tool
