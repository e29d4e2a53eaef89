#include "tool/Files.h"

#include "tool/Tool.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

/// Writes beside the file, then renames. `old` is the status of what `path` leads to, if anything.
std::error_code replace(StringRef path, const fs::file_status &old, Producer produce) {
  // A symbolic link stays one, and the file behind it keeps its permissions.
  SmallString<128> target = path;
  if (fs::exists(old)) {
    if (std::error_code error = fs::access(path, fs::AccessMode::Write))
      return error;
    if (std::error_code error = fs::real_path(path, target))
      return error;
  }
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
  fs::file_status old;
  bool inPlace = path == "-" || (!fs::status(path, old) && !fs::is_regular_file(old));
  if (std::error_code error =
          inPlace ? write(path, fs::CD_CreateAlways, produce) : replace(path, old, produce))
    return fail(Status::Usage, path == "-" ? "<stdout>" : path, "cannot write: " + error.message());
  return Error::success();
}

} // namespace spirnir::tool
