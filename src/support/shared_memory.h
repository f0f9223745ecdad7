// A value in memory that is shared with the processes forked after its construction.
#pragma once

#include <sys/mman.h>

#include <new>
#include <type_traits>

#include "llvm/Support/ErrorHandling.h"

namespace waitfuzz {

template <typename T>
class SharedMemory {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  SharedMemory() {
    void* memory =
        mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) llvm::report_bad_alloc_error("cannot map shared memory");
    value_ = new (memory) T();
  }
  ~SharedMemory() { munmap(value_, sizeof(T)); }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

}  // namespace waitfuzz
