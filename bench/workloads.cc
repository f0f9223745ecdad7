#include "bench/workloads.h"

#include "src/support/format.h"

namespace waitfuzz {
namespace {

template <typename MakePart>
std::string concatenateParts(unsigned count, MakePart make_part) {
  std::string text;
  for (unsigned i = 0; i < count; ++i) text += make_part(i);
  return text;
}

std::string makeLoad(unsigned i) {
  return std::format("global_load_dword v{}, v[0:1], off offset:{}\n", 4 + i % 200, i % 1000 * 4);
}
std::string makeUse(unsigned i) { return std::format("v_add_u32 v2, v2, v{}\n", 4 + i % 200); }
std::string makeBranch(unsigned i, const std::string& label) {
  return std::format("s_cmp_eq_u32 s{}, {}\ns_cbranch_scc1 {}\n", i % 32, i % 7, label);
}

std::string generateSingleBlock(unsigned instruction_count) {
  return concatenateParts(instruction_count / 4, [](unsigned i) {
    return makeLoad(i + 1) + "s_waitcnt vmcnt(1)\n" + makeUse(i) + "v_xor_b32 v3, v3, v2\n";
  });
}

// Every use is a hazard, and every load remains pending until the end of the function.
std::string generateHazards(unsigned count) {
  return concatenateParts(count, [](unsigned i) { return makeLoad(i) + makeUse(i); });
}

std::string generateBlocks(unsigned count, const char* wait) {
  return concatenateParts(count / 2, [&](unsigned i) {
    return std::format("{}{}{}{}.L{}:\n", makeBranch(i, std::format(".L{}", i)), makeLoad(i + 8),
                       wait, makeUse(i), i);
  });
}

std::string generateNestedLoops(unsigned depth) {
  const auto make_body = [](unsigned i) {
    return concatenateParts(20, [&](unsigned j) { return makeLoad(i + j); }) +
           "s_waitcnt vmcnt(19)\n" + makeUse(i);
  };
  return concatenateParts(depth,
                          [&](unsigned i) { return std::format(".L{}:\n{}", i, make_body(i)); }) +
         concatenateParts(
             depth, [&](unsigned i) { return makeBranch(i, std::format(".L{}", depth - 1 - i)); });
}

std::string generatePendingLoads(unsigned load_count) {
  return concatenateParts(load_count, makeLoad) + "s_waitcnt vmcnt(0)\n" +
         concatenateParts(200, makeUse);
}

std::string makeKernel(const std::string& body) {
  return std::format(
      "define amdgpu_kernel void @k(ptr addrspace(1) %g, i32 %n) {{\n"
      "%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
      "%p = getelementptr i32, ptr addrspace(1) %g, i32 %id\n"
      "{}ret void\n"
      "}}\n",
      body);
}

std::string makeIrLoad(unsigned i) {
  return std::format(
      "%a{} = getelementptr i32, ptr addrspace(1) %p, i32 {}\n"
      "%v{} = load i32, ptr addrspace(1) %a{}\n",
      i, 64 * i + 64, i, i);
}
std::string makeIrStore(unsigned i) {
  return std::format("%w{} = add i32 %v{}, %n\nstore i32 %w{}, ptr addrspace(1) %a{}\n", i, i, i,
                     i);
}
std::string makeIrFencedAccess(unsigned i) {
  return makeIrLoad(i) + makeIrStore(i) + "fence syncscope(\"agent\") acq_rel\n";
}
std::string makeIrBranch(unsigned i, const std::string& taken_label,
                         const std::string& fallthrough_label) {
  return std::format("%c{} = icmp eq i32 %n, {}\nbr i1 %c{}, label %{}, label %{}\n{}:\n", i, i, i,
                     taken_label, fallthrough_label, fallthrough_label);
}

std::string generateIrBlocks(unsigned count) {
  return makeKernel(concatenateParts(count / 2, [](unsigned i) {
    return std::format("{}{}br label %join{}\njoin{}:\n",
                       makeIrBranch(i, std::format("join{}", i), std::format("then{}", i)),
                       makeIrFencedAccess(i), i, i);
  }));
}

std::string generateIrLoops(unsigned depth) {
  return makeKernel(
      concatenateParts(depth,
                       [](unsigned i) {
                         return std::format("br label %l{}\nl{}:\n{}", i, i, makeIrFencedAccess(i));
                       }) +
      concatenateParts(depth, [&](unsigned i) {
        return makeIrBranch(i, std::format("l{}", depth - 1 - i), std::format("x{}", i));
      }));
}

std::string makeIrLdsDma(unsigned i) {
  return std::format(
      "call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p, ptr addrspace(3) @a{}, i32 4, "
      "i32 0, i32 0)\n",
      i);
}
std::string makeIrLdsRead(unsigned i) {
  return std::format(
      "%q{} = getelementptr i32, ptr addrspace(3) @a{}, i32 %id\n"
      "%v{} = load i32, ptr addrspace(3) %q{}\n"
      "%a{} = getelementptr i32, ptr addrspace(1) %p, i32 {}\n"
      "{}",
      i, i, i, i, i, 64 * i + 64, makeIrStore(i));
}
std::string makeIrLdsArray(unsigned i) {
  return std::format("@a{} = addrspace(3) global [4 x i32] poison\n", i);
}

std::string generateIrFences(unsigned count) {
  return makeKernel(concatenateParts(count, makeIrFencedAccess));
}
std::string generateIrPendingLoads(unsigned count) {
  return makeKernel(concatenateParts(count, makeIrLoad) + concatenateParts(count, makeIrStore));
}

// Each array is written by a DMA load into LDS, and then read.
std::string generateLdsArrays(unsigned count) {
  return concatenateParts(count, makeIrLdsArray) +
         makeKernel(concatenateParts(
             count, [](unsigned i) { return makeIrLdsDma(i) + makeIrLdsRead(i); }));
}

// All DMA loads are pending before the first array is read.
std::string generateLdsTransfers(unsigned count) {
  return concatenateParts(count, makeIrLdsArray) +
         makeKernel(concatenateParts(count, makeIrLdsDma) + concatenateParts(count, makeIrLdsRead));
}

// LLVM itself takes at least quadratic time on most IR workloads, so the large ones use -O0.
constexpr Workload kWorkloads[] = {
    {"one_block", ".s", 1'000'000, generateSingleBlock},
    {"blocks", ".s", 100'000, [](unsigned n) { return generateBlocks(n, "s_waitcnt vmcnt(0)\n"); }},
    {"nested_loops", ".s", 100, generateNestedLoops},
    {"pending_loads", ".s", 100'000, generatePendingLoads},
    {"hazards", ".s", 100'000, generateHazards},
    {"hazards_in_blocks", ".s", 20'000, [](unsigned n) { return generateBlocks(n, ""); }},
    {"blocks", ".ll", 3000, generateIrBlocks},
    {"nested_loops", ".ll", 100, generateIrLoops},
    {"pending_loads", ".ll", 500, generateIrPendingLoads},
    {"fences", ".ll", 20'000, generateIrFences, "-O0"},
    {"blocks", ".ll", 10'000, generateIrBlocks, "-O0"},
    {"lds_arrays", ".ll", 4000, generateLdsArrays, "-O0"},
    {"lds_transfers", ".ll", 4000, generateLdsTransfers, "-O0"},
};

}  // namespace

std::span<const Workload> getWorkloads() { return kWorkloads; }

}  // namespace waitfuzz
