/// Processes the inputs of a batch on several threads, and hands over the outcomes one at a time
/// and in order.
#pragma once

#include "tool/InputWalk.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Threading.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace spirnir::tool {

template <class Outcome> class OrderedPool {
public:
  using Processor = llvm::function_ref<Outcome(Input)>;
  using Consumer = llvm::function_ref<void(const Outcome &)>;

  OrderedPool(InputWalk &walk, Processor process, Consumer consume)
      : walk_(walk), process_(process), consume_(consume) {}

  /// With 0 threads, one for each processor.
  void run(unsigned threads) {
    size_t wanted = llvm::hardware_concurrency(threads).compute_thread_count();
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < std::min(wanted, kMostWaiting))
        helpers.emplace_back([this] { work(); });
    } catch (const std::system_error &) { // NOLINT(*-empty-catch): fewer threads do the same work.
    }
    work();
  }

private:
  /// How far the threads may run ahead of a slow file, which bounds the results that wait for it.
  static constexpr size_t kMostWaiting = 1024;

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      turn_.wait(lock, [&] { return started_ - consumed_ < kMostWaiting; });
      std::optional<Input> input = walk_.next();
      if (!input)
        return;
      size_t number = started_++;
      lock.unlock();
      Outcome outcome = process_(std::move(*input));
      lock.lock();
      waiting_.emplace(number, std::move(outcome));
      for (; auto next = waiting_.extract(consumed_); ++consumed_)
        consume_(next.mapped());
      turn_.notify_all();
    }
  }

  InputWalk &walk_;
  Processor process_;
  Consumer consume_;
  std::mutex mutex_;
  std::condition_variable turn_;
  size_t started_ = 0, consumed_ = 0;
  std::map<size_t, Outcome> waiting_;
};

} // namespace spirnir::tool
