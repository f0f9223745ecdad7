// libFuzzer mutates all bytes with equal probability, so it would rarely change the header, which
// selects the GPU, the options and the biases. Many bugs need a combination of two or three of
// these.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>

#include "src/fuzzer_runtime/worker.h"
#include "src/generate/input.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  constexpr size_t kHeaderSize = waitfuzz::Input::kHeaderSize;
  max_size = std::min(max_size, waitfuzz::getMaxInputSize());
  size = std::min(size, max_size);
  std::minstd_rand random(seed);
  const auto get_random_byte = [&] { return static_cast<uint8_t>(random() >> 8); };
  const unsigned choice = get_random_byte() % 16;
  if (choice > 2 || size < kHeaderSize) return LLVMFuzzerMutate(data, size, max_size);
  if (choice == 0)
    size = kHeaderSize + random() % (max_size - kHeaderSize + 1) / (1 + get_random_byte() % 4);
  if (choice == 2) {
    data[get_random_byte() % kHeaderSize] = get_random_byte();
  } else {
    std::generate_n(data, choice == 0 ? size : kHeaderSize, get_random_byte);
  }
  return size;
}
