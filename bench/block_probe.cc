// A library that is preloaded into a fuzzer, and records which basic blocks of the uninstrumented
// LLVM execute. Each block gets a one-shot breakpoint, so the fuzzer runs at full speed. Supports
// only x86-64.
#include <fcntl.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>

#include "bench/blocks.h"

namespace waitfuzz {
namespace {

std::span<ProbedBlock> blocks;

// NOLINTNEXTLINE(performance-no-int-to-ptr): the addresses are those of the binary's symbols.
uint8_t* toPointer(uint64_t address) { return reinterpret_cast<uint8_t*>(address); }

void handleBreakpoint(int, siginfo_t*, void* context) {
  greg_t& instruction_pointer = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  const uint64_t address = --instruction_pointer;
  const auto block = std::ranges::lower_bound(blocks, address, {}, &ProbedBlock::address);
  if (block == blocks.end() || block->address != address) std::abort();
  *toPointer(address) = block->first_byte;
  block->reached = true;
  if (block->counter_address != 0) *toPointer(block->counter_address) = 1;
}

[[gnu::constructor]] void setBreakpoints() {
  const char* directory = std::getenv(kBlockDirectoryVariable);
  if (directory == nullptr) return;
  const std::string path = std::string(directory) + "/" + program_invocation_short_name;
  const int fd = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (fd < 0) return;  // This campaign process is not a probed fuzzer.
  const size_t size = lseek(fd, 0, SEEK_END);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED) return std::perror(path.c_str());
  blocks = {static_cast<ProbedBlock*>(memory), size / sizeof(ProbedBlock)};

  struct sigaction action{};
  action.sa_sigaction = handleBreakpoint;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  const uint64_t first_page = blocks.front().address & -getpagesize();
  if (mprotect(toPointer(first_page), blocks.back().address + 1 - first_page,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    return std::perror("mprotect");
  }
  constexpr uint8_t kInt3 = 0xcc;
  for (ProbedBlock& block : blocks)
    block.first_byte = std::exchange(*toPointer(block.address), kInt3);
}

}  // namespace
}  // namespace waitfuzz
