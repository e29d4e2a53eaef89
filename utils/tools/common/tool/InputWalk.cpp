#include "tool/InputWalk.h"

#include "tool/Capture.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace spirnir::tool {
namespace {

/// Whether it is, or leads to, something other than a file: reading a pipe or a device could wait
/// for ever. A link to nothing is not special, and so gets its error.
bool isSpecial(const fs::directory_entry &entry) {
  fs::file_status status;
  return entry.type() != fs::file_type::regular_file && !fs::status(entry.path(), status) &&
         !fs::is_regular_file(status);
}

std::string joined(StringRef folder, StringRef name) {
  llvm::SmallString<128> result = folder;
  path::append(result, name);
  return std::string(result);
}

/// Absolute, and ending in a slash if it is a folder. A file keeps its name even if it is a link.
std::string canonical(StringRef argument, bool isFolder, std::error_code &error) {
  llvm::SmallString<128> real;
  StringRef folder = isFolder ? argument : path::parent_path(argument);
  error = fs::real_path(folder.empty() ? "." : folder, real);
  if (!real.ends_with("/"))
    real += '/';
  return (real + (isFolder ? "" : argument == "-" ? "stdin" : path::filename(argument))).str();
}

/// The deepest folder that holds both, with its slash.
StringRef commonFolder(StringRef a, StringRef b) {
  StringRef common = a.take_front(std::ranges::mismatch(a, b).in1 - a.begin());
  return common.take_front(common.rfind('/') + 1);
}

} // namespace

InputWalk::InputWalk(llvm::ArrayRef<std::string> arguments, std::vector<StringRef> suffixes,
                     StringRef skipped)
    : suffixes_(std::move(suffixes)), skipped_(skipped) {
  std::map<std::string, Entry> sorted;
  for (const std::string &argument : arguments) {
    Entry entry{{argument}, argument != "-" && fs::is_directory(argument)};
    std::string key = canonical(argument, entry.isFolder, entry.input.error);
    if (!entry.input.error && argument != "-")
      entry.input.error = fs::access(argument, fs::AccessMode::Exist);
    // What is missing has no say in the layout of the rest.
    if (entry.input.error)
      pending_.push_back({{argument, argument, entry.input.error}, false});
    else
      sorted.emplace(key, entry);
  }
  StringRef root =
      sorted.empty() ? "" : commonFolder(sorted.begin()->first, sorted.rbegin()->first);
  StringRef folder; // The last one kept, whose search finds what lies in it.
  for (auto &[key, entry] : sorted) {
    if (!folder.empty() && StringRef(key).starts_with(folder) && (entry.isFolder || isWanted(key)))
      continue;
    if (entry.isFolder)
      folder = key;
    entry.input.relative = key.substr(root.size());
    pending_.push_back(entry);
  }
  std::ranges::reverse(pending_);
}

bool InputWalk::isWanted(StringRef name) const {
  return !isLayerOutput(name) &&
         llvm::any_of(suffixes_, [&](StringRef end) { return name.ends_with_insensitive(end); });
}

size_t InputWalk::count() const {
  size_t count = 0;
  for (InputWalk rest = *this; rest.next();)
    ++count;
  return count;
}

bool InputWalk::expand(Input &folder) {
  size_t first = pending_.size();
  for (fs::directory_iterator at(folder.path, folder.error, /*follow_symlinks=*/false), end;
       at != end && !folder.error; at.increment(folder.error)) {
    // A link to a folder is not followed: it could lead round in a circle.
    bool isFolder = at->type() == fs::file_type::directory_file;
    if (isFolder ? !fs::equivalent(at->path(), skipped_) : isWanted(at->path()) && !isSpecial(*at))
      pending_.push_back(
          {{at->path(), joined(folder.relative, path::filename(at->path()))}, isFolder});
  }
  std::sort(pending_.begin() + first, pending_.end(),
            [](const Entry &a, const Entry &b) { return a.input.path > b.input.path; });
  return !folder.error;
}

std::optional<Input> InputWalk::next() {
  while (!pending_.empty()) {
    Entry entry = std::move(pending_.back());
    pending_.pop_back();
    if (!entry.isFolder || !expand(entry.input))
      return std::move(entry.input);
  }
  return std::nullopt;
}

} // namespace spirnir::tool
