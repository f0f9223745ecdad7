#include "src/check/file_check.h"

#include <format>
#include <set>

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"

#include "src/check/code_check.h"
#include "src/check/directory.h"
#include "src/check/object_queue.h"
#include "src/lift/container.h"
#include "src/lift/mc.h"
#include "src/lift/object.h"
#include "src/support/files.h"
#include "src/support/format.h"

namespace waitfuzz {
namespace {

namespace fs = llvm::sys::fs;

// The target in `id` overrides --mcpu. --mattr overrides the features in `id`.
llvm::Expected<AssemblerOptions> chooseTarget(const std::string& id, AssemblerOptions options) {
  const auto [name, features] = splitTargetId(id);
  if (const Target* file_target = findGpu(name)) {
    options.target = file_target;
    if (!features.empty())
      options.features = features + (options.features.empty() ? "" : ",") + options.features;
  }
  if (options.target != nullptr) return options;
  if (!llvm::StringRef(name).starts_with("gfx"))
    return llvm::createStringError(
        "names no GPU that is known. Give one with --mcpu, as in --mcpu gfx942");
  return llvm::createStringError(
      "is for " + name + ", which is not known. To check it as another GPU, give that with --mcpu");
}

// Warns if the file's target overrides a different --mcpu.
void warnOnGpuMismatch(const std::string& name, const Target& file_target,
                       const CheckOptions& options, Report& report) {
  if (const Target* requested = options.assembler.target;
      requested != nullptr && requested != &file_target) {
    report.warnings.push_back(
        std::format("{}: is for {}, and is checked as that, though --mcpu is {}", name,
                    file_target.name, requested->name));
  }
}

// Both wave sizes use the same encodings, but a wave64 lane mask has one more register. Code with
// no stated wave size is checked as both.
Report checkObject(Code code, const std::string& name, const std::string& member,
                   const CheckOptions& options) {
  Report report = checkCode({code, nullptr, name, member}, options.strict, options.on_function);
  if (code.has_wave_size) return report;
  code.modes.wave32 = false;
  const Report wave64_report =
      checkCode({code, nullptr, name, member}, options.strict, [](size_t) {});
  if (wave64_report.countFindings(Level::Hazard) > report.countFindings(Level::Hazard)) {
    report.unchecked.push_back(
        {{{name, member},
          "it states no wave size, and has a hazard only as wave64. Give --mattr=+wavefrontsize32 "
          "or --mattr=+wavefrontsize64"}});
  }
  return report;
}

Report checkBinary(llvm::StringRef bytes, const InputFile& file, const CheckOptions& options) {
  const std::string& name = file.path;
  const Target* selected = options.assembler.target;
  Report report;
  std::set<std::string> other_gpus;
  ObjectQueue queue(report);
  // In a container, --mcpu selects one GPU's code.
  const auto skip_if_other_gpu = [&](const Member& member, const std::string& gpu) {
    if (member.path.empty() || gpu.empty() || selected == nullptr || findGpu(gpu) == selected)
      return false;
    other_gpus.insert(gpu);
    return true;
  };
  const auto add_unchecked = [&](const Member& member, std::string reason) {
    if (!skip_if_other_gpu(member, member.gpu))
      report.unchecked.push_back({{{name, member.path}, std::move(reason)}});
  };
  const auto add_error = [&](const Member& member, llvm::Error error) {
    report.errors.push_back(name + (member.path.empty() ? "" : "(" + member.path + ")") + ": " +
                            llvm::toString(std::move(error)));
  };
  const auto add_object = [&](const llvm::object::ELF64LEObjectFile& object, const Member& member,
                              const Storage& storage) -> llvm::Error {
    const std::string id = getTargetId(object);
    if (skip_if_other_gpu(member, id.empty() ? member.gpu : splitTargetId(id).first))
      return llvm::Error::success();
    llvm::Expected<AssemblerOptions> object_options = chooseTarget(id, options.assembler);
    if (member.path.empty() && !object_options) return object_options.takeError();
    if (!member.path.empty() && id.empty()) {
      llvm::consumeError(object_options.takeError());
      add_unchecked(member, "it is for a GPU that is not known");
      return llvm::Error::success();
    }
    const Target& target = *object_options->target;
    warnOnGpuMismatch(name, target, options, report);
    if (!canDisassemble(*target.family)) {
      add_unchecked({member.path},
                    std::format("LLVM cannot disassemble {}. Check its assembly", target.name));
      return llvm::Error::success();
    }
    llvm::Expected<Code> code = readObject(object, target, object_options->features);
    if (!code)
      return llvm::createStringError("a truncated or damaged ELF file: " +
                                     llvm::toString(code.takeError()));
    const size_t size = code->size();
    queue.addObject(size, storage, [&, path = member.path, code = std::move(*code)]() mutable {
      return checkObject(std::move(code), name, path, options);
    });
    return llvm::Error::success();
  };
  visitContainer(bytes, name, {add_object, add_unchecked, add_error});
  queue.runJobs();
  if (report.instruction_count != 0 || !report.unchecked.empty() || !report.errors.empty())
    return report;
  if (!other_gpus.empty()) {
    (file.is_from_directory ? report.warnings : report.errors)
        .push_back(std::format("{}: has no code for {}, only for {}", name, selected->name,
                               llvm::join(other_gpus, ", ")));
  } else if (!file.is_from_directory) {
    report.errors.push_back(name + ": holds no machine code for an AMD GPU");
  }
  report.function_count = 0;
  return report;
}

// Conditional assembly may state several targets.
std::string chooseTargetId(const DeclaredTarget& stated, const Target* requested) {
  const auto is_requested = [&](const std::string& id) {
    return requested != nullptr && findGpu(splitTargetId(id).first) == requested;
  };
  const auto other = llvm::find_if(stated.other_ids, is_requested);
  return is_requested(stated.id) || other == stated.other_ids.end() ? stated.id : *other;
}

llvm::Expected<Report> checkText(llvm::StringRef bytes, const std::string& name,
                                 const CheckOptions& options) {
  if (llvm::identify_magic(bytes) == llvm::file_magic::bitcode ||
      isSourceLanguage(findLanguage(name).value_or(Language::Assembly))) {
    return llvm::createStringError(
        "is a source program, and `check` takes finished code. Use `waitfuzz verify`");
  }
  if (llvm::Error error = checkTextSize(bytes.size())) return error;
  llvm::Expected<std::string> text = decodeText(bytes.str(), name);
  if (!text || text->contains('\0')) {
    llvm::consumeError(text.takeError());
    return llvm::createStringError("is binary, but no ELF file, offload bundle or archive");
  }
  if (llvm::StringRef(*text).trim().empty()) return llvm::createStringError("is empty");
  SourceFile file = SourceFile::preprocessText(name, std::move(*text));
  llvm::Expected<AssemblerOptions> file_options = chooseTarget(
      chooseTargetId(file.declared_target, options.assembler.target), options.assembler);
  if (!file_options) return file_options.takeError();
  auto assembly = Assembly::assembleFile(std::move(file), *file_options);
  if (!assembly) {
    return llvm::createStringError("does not assemble for " +
                                   std::string(file_options->target->name) + ":\n" +
                                   llvm::toString(assembly.takeError()));
  }
  Report report = checkCode({(*assembly)->getCode(), assembly->get(), name, ""}, options.strict,
                            options.on_function);
  if (report.instruction_count == 0 && report.unchecked.empty())
    return llvm::createStringError("holds no instructions");
  warnOnGpuMismatch(name, *file_options->target, options, report);
  return report;
}

Report checkContents(llvm::StringRef bytes, const InputFile& file, const CheckOptions& options) {
  // Link-time optimization leaves bitcode in an object file.
  const bool is_bitcode_object = file.is_from_directory && hasObjectExtension(file.path) &&
                                 llvm::identify_magic(bytes) == llvm::file_magic::bitcode;
  if (isContainer(bytes) || is_bitcode_object) return checkBinary(bytes, file, options);
  llvm::Expected<Report> report = checkText(bytes, file.path, options);
  if (report) return std::move(*report);
  return {.errors = {file.path + ": " + llvm::toString(report.takeError())}};
}

Report checkFile(InputFile file, const CheckOptions& options) {
  auto buffer = openInput(file.path);
  if (file.path == "-") file.path = "<stdin>";
  if (!buffer) return {.errors = {file.path + ": " + llvm::toString(buffer.takeError())}};
  return checkContents((*buffer)->getBuffer(), file, options);
}

}  // namespace

Report checkBytes(llvm::StringRef bytes, const std::string& name, const CheckOptions& options) {
  return checkContents(bytes, {name}, options);
}

Report checkPaths(const std::vector<std::string>& paths, const CheckOptions& options) {
  DirectorySearch search;
  std::vector<InputFile>& files = search.files;
  std::vector<std::pair<std::string, Range>> directories;
  for (const std::string& path : paths) {
    fs::file_status status;
    const size_t first = files.size();
    if (fs::status(path, status) || !fs::is_directory(status)) {
      files.push_back({path, status.getSize()});
    } else if (search.visited.insert(status.getUniqueID()).second) {
      search.addDirectory(path);
      directories.push_back({path, {first, files.size()}});
    }
  }
  Report report{.errors = std::move(search.errors)};
  // A large file is parallelized over its functions. Small files are checked in parallel, one on
  // each thread.
  constexpr uint64_t kLargeFileBytes = 16 << 20;
  std::vector<Report> reports(files.size());
  std::vector<size_t> small_file_indices;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files.size() > 1 && files[i].size < kLargeFileBytes) {
      small_file_indices.push_back(i);
    } else {
      reports[i] = checkFile(files[i], options);
    }
  }
  if (!small_file_indices.empty())
    llvm::parallelForEach(small_file_indices,
                          [&](size_t i) { reports[i] = checkFile(files[i], options); });
  for (const auto& [directory, range] : directories) {
    const auto is_empty = [](const Report& file_report) {
      return file_report.function_count == 0 && file_report.errors.empty() &&
             file_report.unchecked.empty();
    };
    if (llvm::all_of(llvm::ArrayRef(reports).slice(range.first, range.second - range.first),
                     is_empty)) {
      report.errors.push_back(directory + ": holds no assembly or code objects to check");
    }
  }
  for (Report& file_report : reports) report.appendReport(std::move(file_report));
  return report;
}

}  // namespace waitfuzz
