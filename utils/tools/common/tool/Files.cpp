#include "tool/Files.h"

#include "tool/Tool.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdio>
#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace spirnir::tool {
namespace {

std::error_code write(StringRef path, fs::CreationDisposition disposition, Producer produce) {
  std::error_code error;
  raw_fd_ostream os(path, error, disposition);
  if (error)
    return error;
  produce(os);
  if (path == "-")
    os.flush();
  else
    os.close();
  error = os.error();
  os.clear_error();
  return error;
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
  // Not TempFile::create: it would randomize each '%' in the folder's name too.
  SmallString<128> name;
  fs::createUniquePath(".spirnir-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  SmallString<128> temporary = sys::path::parent_path(target);
  sys::path::append(temporary, name);

  std::error_code error = write(temporary, fs::CD_CreateNew, produce);
  if (!error && fs::exists(old))
    error = fs::setPermissions(temporary, old.permissions());
  if (!error)
    error = fs::rename(temporary, target);
  if (error)
    std::remove(temporary.c_str());
  return error;
}

std::error_code writeOrReplace(StringRef path, Producer produce) {
  if (path == "-")
    return write(path, fs::CD_CreateAlways, produce);
  fs::file_status old;
  if (std::error_code error = fs::status(path, old))
    return error == std::errc::no_such_file_or_directory ? replace(path, old, produce) : error;
  // /dev/stdout may lead to a log that the shell appends to, or that others write to as well.
  if (isStandardOutput(old))
    return write("-", fs::CD_CreateAlways, produce);
  return fs::is_regular_file(old) ? replace(path, old, produce)
                                  : write(path, fs::CD_CreateAlways, produce);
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
