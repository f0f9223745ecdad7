#include "tests/readers/readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/JSON.h"

#include "src/check/code_check.h"
#include "src/check/file_check.h"
#include "src/lift/mc.h"
#include "src/lift/recovery.h"
#include "src/lift/snapshot.h"
#include "src/support/files.h"
#include "src/toolchain/compiler.h"
#include "src/triage/known_findings.h"
#include "src/triage/stored_finding.h"

namespace waitfuzz {
namespace {

enum class Reader : uint8_t { File, MachineCode, KnownFindings, Finding, Snapshot };
constexpr size_t kReaderCount = 5;

constexpr const char* kKernel = R"(.globl k
.type k,@function
k: s_load_dwordx2 s[0:1], s[4:5], 0
.macro use r
v_mov_b32 v3, v\r ; waitfuzz: ignore HAZ-WAW
.endm
.La: ds_read_b32 v1, v0
.rept 2
use 1
.endr
s_waitcnt lgkmcnt(1)
s_cmp_eq_u32 s0, 1
s_cbranch_scc0 .La
s_getpc_b64 s[2:3]
s_add_u32 s2, s2, 8
s_setpc_b64 s[2:3]
s_endpgm
)";

constexpr const char* kFindingJson =
    R"({"version": 1, "signature": "a+b", "level": "hazard", "rule": "HAZ-RAW", "message": "m",
"file": "output.s", "line": 1, "needed": "", "target": "codegen", "seconds": 1, "mcpu": "gfx942",
"mattr": "", "canonicalize": false, "global_isel": false, "opt_level": 2, "traits": ["t"],
"flags": ["-amdgpu-x"], "compilers": [{"release": "22", "result": "r", "path": ""}]})";

constexpr const char* kSnapshot = R"(# Machine code for function k: NoPHIs
bb.0.entry:
  successors: %bb.0(0x80000000); %bb.0(100.00%)
  ATOMIC_FENCE 5, 2
  S_WAITCNT 3952
  $vgpr0 = DS_READ_B32 $vgpr0, 0 :: (volatile load acquire (<2 x s32>) from %ir.p + 4, addrspace 3)
# End machine code for function k.
)";

bool isPrintable(const Report& report) {
  printText(llvm::nulls(), report);
  return llvm::all_of(std::array{printJson, printSarif}, [&](auto print) {
    std::string text;
    llvm::raw_string_ostream out(text);
    print(out, report);
    return llvm::expectedToOptional(llvm::json::parse(text)).has_value();
  });
}

bool readFinding(llvm::StringRef text, const std::string& directory) {
  llvm::cantFail(writeFile(directory + "/finding.json", text));
  llvm::cantFail(writeFile(directory + "/program.ll", ""));
  llvm::Expected<StoredFinding> finding = loadStoredFinding(directory);
  return finding ? !toJson(*finding).empty() : !llvm::toString(finding.takeError()).empty();
}

}  // namespace

bool checkReaderContract(llvm::StringRef input, const std::string& directory) {
  enableCrashRecovery();  // As `check` does.
  if (input.size() < 2) return true;
  const Target& target = getTargets()[input.bytes_begin()[1] % getTargets().size()];
  const llvm::StringRef bytes = input.drop_front(2);
  switch (static_cast<Reader>(input.bytes_begin()[0] % kReaderCount)) {
    case Reader::File: {
      const Report report = checkBytes(bytes, "input", {.assembler = {&target}});
      return (report.function_count != 0 || !report.errors.empty() || !report.unchecked.empty()) &&
             isPrintable(report);
    }
    case Reader::MachineCode: {
      if (!canDisassemble(*target.family)) return true;
      const Code code{&target, computeModes(target, ""), {{llvm::arrayRefFromStringRef(bytes)}}};
      return isPrintable(checkCode({code, nullptr, "input", ""}, /*strict=*/true, [](size_t) {}));
    }
    case Reader::KnownFindings: {
      auto known_findings = parseKnownFindings(bytes, "input");
      return known_findings || !llvm::toString(known_findings.takeError()).empty();
    }
    case Reader::Finding:
      return readFinding(bytes, directory);
    case Reader::Snapshot:
      return parseSnapshots(bytes).size() <= bytes.count("# Machine code");
  }
  return false;
}

std::vector<std::string> makeReaderSamples() {
  const std::string object = llvm::cantFail(runTool(
      {getStockToolPath("llvm-mc"), "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj"},
      kKernel));
  const auto run_on_object = [&](const char* tool, Command flags) {
    flags.insert(flags.begin(), {getStockToolPath(tool), "-"});
    return llvm::cantFail(runTool(flags, object));
  };
  const auto make_sample = [](Reader reader, const std::string& bytes) {
    return std::string{char(reader), char(findTarget("gfx942") - getTargets().data())} + bytes;
  };
  return {
      make_sample(Reader::File, kKernel),
      make_sample(Reader::File, run_on_object("llvm-objdump", {"-d"})),
      make_sample(Reader::File, object),
      make_sample(Reader::File, makeBundle(object)),
      make_sample(Reader::File, makeCompressedBundle(makeBundle(object))),
      make_sample(Reader::MachineCode,
                  run_on_object("llvm-objcopy", {"--dump-section=.text=/dev/stdout", "/dev/null"})),
      make_sample(Reader::KnownFindings,
                  R"({"version": 1, "findings": [{"signature": "a+b", "releases": [22],
                                    "variants": ["c"], "crash": "p: m", "in_mlir": true}]})"),
      make_sample(Reader::Finding, kFindingJson),
      make_sample(Reader::Snapshot, kSnapshot)};
}

std::string makeBundle(const std::string& object) {
  const std::string id = "hipv4-amdgcn-amd-amdhsa--gfx942";
  std::string bytes = "__CLANG_OFFLOAD_BUNDLE__";
  llvm::raw_string_ostream out(bytes);
  for (const uint64_t header_field : {size_t{1}, 56 + id.size(), object.size(), id.size()}) {
    llvm::support::endian::write(out, header_field, llvm::endianness::little);
  }
  return bytes + id + object;
}

std::string makeCompressedBundle(const std::string& contents, size_t declared_size) {
  llvm::SmallVector<uint8_t> compressed;
  llvm::compression::zstd::compress(llvm::arrayRefFromStringRef(contents), compressed);
  std::string bytes = "CCOB";
  llvm::raw_string_ostream out(bytes);
  llvm::support::endian::Writer writer(out, llvm::endianness::little);
  writer.write<uint16_t>({3, 1});
  writer.write<uint64_t>(
      {32 + compressed.size(), declared_size != 0 ? declared_size : contents.size(), 0});
  return bytes + llvm::toStringRef(compressed).str();
}

}  // namespace waitfuzz
