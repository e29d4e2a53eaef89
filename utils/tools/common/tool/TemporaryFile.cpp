#include "tool/TemporaryFile.h"

#include "llvm/ADT/simple_ilist.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace spirnir::tool {
namespace {

constexpr int kEndingSignals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

sigset_t endingSignals() {
  sigset_t set;
  sigemptyset(&set);
  for (int number : kEndingSignals)
    sigaddset(&set, number);
  return set;
}

// A signal handler may take no mutex, but it may wait for a flag that another thread holds.
std::atomic_flag temporariesLocked;
llvm::simple_ilist<TemporaryFile> temporaries;

/// Takes the flag, and keeps the handler out of this thread. Gives the signal mask from before.
sigset_t lockTemporaries() {
  sigset_t blocked = endingSignals(), old;
  pthread_sigmask(SIG_BLOCK, &blocked, &old);
  while (temporariesLocked.test_and_set())
    sched_yield();
  return old;
}

class TemporariesLock {
public:
  TemporariesLock() = default;
  TemporariesLock(const TemporariesLock &) = delete;
  ~TemporariesLock() {
    temporariesLocked.clear();
    pthread_sigmask(SIG_SETMASK, &oldMask_, nullptr);
  }

private:
  sigset_t oldMask_ = lockTemporaries();
};

void removeAndDie(int number) {
  TemporaryFile::removeAll();
  // The parent must see which signal it was: that is how a shell knows to stop its loop.
  std::signal(number, SIG_DFL);
  std::raise(number);
}

} // namespace

TemporaryFile::TemporaryFile(llvm::StringRef target, std::error_code &error)
    : path_(llvm::sys::path::parent_path(target)) {
  // The name alone: each '%' in the folder's would be randomized too.
  llvm::SmallString<32> name;
  llvm::sys::fs::createUniquePath(".spirnir-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  llvm::sys::path::append(path_, name);
  const char *path = path_.c_str();

  TemporariesLock lock;
  descriptor_ = ::open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0)
    error.assign(errno, std::generic_category());
  else
    temporaries.push_back(*this);
}

TemporaryFile::~TemporaryFile() {
  if (descriptor_ < 0)
    return;
  ::unlink(path_.data());
  TemporariesLock lock;
  temporaries.remove(*this);
}

void TemporaryFile::removeAll() {
  lockTemporaries();
  for (const TemporaryFile &file : temporaries)
    ::unlink(file.path_.data());
}

void TemporaryFile::removeAllOnSignal() {
  struct sigaction action = {}, old = {};
  action.sa_handler = removeAndDie;
  action.sa_mask = endingSignals();
  for (int number : kEndingSignals)
    // One that the parent ignores, as nohup does, stays ignored.
    if (sigaction(number, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaction(number, &action, nullptr);
}

} // namespace spirnir::tool
