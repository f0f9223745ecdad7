#include "src/check/object_queue.h"

#include <algorithm>
#include <atomic>
#include <functional>

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Parallel.h"

namespace waitfuzz {

void ObjectQueue::addObject(size_t code_size, const Storage& storage,
                            llvm::unique_function<Report()> check) {
  constexpr size_t kMaxRetainedBytesPerThread = 32 << 20;
  if (storage && retained_storage_.insert(storage).second)
    retained_bytes_ += storage->getBufferSize();
  jobs_.push_back({code_size, std::move(check)});
  if (retained_bytes_ >
      kMaxRetainedBytesPerThread * llvm::parallel::strategy.compute_thread_count())
    runJobs();
}

void ObjectQueue::runJobs() {
  const size_t thread_count = llvm::parallel::strategy.compute_thread_count();
  auto sorted_jobs = llvm::to_vector(llvm::make_pointer_range(jobs_));
  std::ranges::sort(sorted_jobs, std::greater(), &Job::size);
  size_t remaining_size = 0;
  for (const Job& job : jobs_) remaining_size += job.size;
  std::atomic<size_t> next_index = 0;
  for (; next_index < sorted_jobs.size() &&
         sorted_jobs[next_index]->size * thread_count >= remaining_size;
       ++next_index) {
    sorted_jobs[next_index]->report = sorted_jobs[next_index]->check();
    remaining_size -= sorted_jobs[next_index]->size;
  }
  if (next_index < sorted_jobs.size()) {
    // parallelFor guarantees no order, and the largest objects must start first.
    llvm::parallelFor(0, thread_count, [&](size_t) {
      for (size_t i = next_index++; i < sorted_jobs.size(); i = next_index++)
        sorted_jobs[i]->report = sorted_jobs[i]->check();
    });
  }
  for (Job& job : jobs_) report_.appendReport(std::move(job.report));
  jobs_.clear();
  retained_storage_.clear();
  retained_bytes_ = 0;
}

}  // namespace waitfuzz
