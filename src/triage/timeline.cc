#include "src/triage/timeline.h"

#include <map>

#include "llvm/ADT/StringExtras.h"

#include "oracles/analysis/retirement.h"
#include "src/lift/assembly.h"
#include "src/lift/function_discovery.h"
#include "src/lift/machine_function.h"
#include "src/support/json.h"
#include "src/toolchain/machine_kernel.h"

namespace waitfuzz {
namespace {

// Returns the function of `output` that has an instruction on `line`, or `std::nullopt`.
std::optional<Function> findFunctionAtLine(uint32_t line, const CompilerOutput& output,
                                           const CompileOptions& options) {
  if (output.language == Language::Mir) {
    const auto kernel = llvm::expectedToOptional(MachineKernel::parseMir(output.text, options));
    if (!kernel) return std::nullopt;
    Function function = (*kernel)->liftFunction();
    assignLineNumbers(function, (*kernel)->getFunctionName(), output.text);
    return function;
  }
  if (output.language != Language::Assembly) return std::nullopt;
  auto functions =
      llvm::expectedToOptional(liftAssembly(output.text, *options.target, options.features));
  for (NamedFunction& named_function : functions.value_or(std::vector<NamedFunction>())) {
    if (std::ranges::count(named_function.function.instructions, line, &Instruction::line) == 0)
      continue;
    annotateFinalCode(named_function.function);
    return std::move(named_function.function);
  }
  return std::nullopt;
}

int findRetirementIndex(const Family& family, Queue queue, llvm::ArrayRef<const Instruction*> path,
                        size_t issue_index) {
  const PendingAccess pending_access{.queues = {queue, Queue::None, Queue::None},
                                     .barrier_id = PendingAccess::kNoBarrier};
  std::optional<Ages> ages = getAgesAtIssue(pending_access, makeQueueSet(queue));
  for (size_t i = issue_index + 1; i < path.size(); ++i) {
    if (!ages || isCompleteBefore(family, *path[i], pending_access, *ages))
      return static_cast<int>(i);
    ages = advanceAges(*path[i], pending_access, *ages);
  }
  return -1;
}

}  // namespace

std::vector<TimelineRow> computeTimeline(const Finding& finding, const CompileOptions& options) {
  if (finding.level == Level::Crash) return {};
  const Location& violation = finding.violation.location;
  const std::vector<uint32_t> path_lines = finding.path.listLines();
  const std::optional<Function> function =
      violation.document == Document::Output
          ? findFunctionAtLine(violation.line, finding.output, options)
          : std::nullopt;
  if (!function) return {};
  const Family& family = options.getFamily();
  std::map<uint32_t, const Instruction*> instructions_by_line;
  for (const Instruction& instruction : function->instructions)
    instructions_by_line.try_emplace(instruction.line, &instruction);
  if (!instructions_by_line.contains(violation.line)) return {};

  // Operations that the first block issues before the start of the path may also be pending.
  const uint32_t start_line =
      finding.path.empty() || !instructions_by_line.contains(path_lines.front())
          ? violation.line
          : path_lines.front();
  const auto start_index =
      static_cast<uint32_t>(instructions_by_line[start_line] - function->instructions.data());
  std::vector<const Instruction*> path;
  for (uint32_t i = function->blocks[function->getBlockIndex(start_index)].begin; i < start_index;
       ++i)
    path.push_back(&function->instructions[i]);
  const size_t prefix_length = path.size();
  for (const uint32_t line : finding.path.empty() ? std::vector{violation.line} : path_lines) {
    if (instructions_by_line.contains(line)) path.push_back(instructions_by_line[line]);
  }
  // Queues other than completions are displayed only if the suggested fix waits on their counter.
  QueueSet displayed_queues = kCompletionQueues;
  for (const Counter counter : kCounters) {
    if (llvm::StringRef(finding.needed).contains(getName(counter)))
      displayed_queues |= family.getQueuesOnCounter(counter);
  }
  const Instruction* producer = path[prefix_length];
  const Instruction* last_instruction = path.back();
  std::erase_if(path, [&](const Instruction* path_instruction) {
    return path_instruction != producer && path_instruction != last_instruction &&
           (path_instruction->queues & displayed_queues) == 0 && path_instruction->wait.empty() &&
           (path_instruction->drains & displayed_queues) == 0 &&
           !isBarrier(path_instruction->kind) && path_instruction->kind != Kind::Branch &&
           path_instruction->kind != Kind::Call;
  });

  const auto lines = llvm::to_vector(llvm::split(finding.output.text, '\n'));
  std::vector<TimelineRow> rows;
  for (const auto [index, instruction] : llvm::enumerate(path)) {
    const llvm::StringRef text = lines[instruction->line - 1]
                                     .split(", implicit")
                                     .first.split(" implicit")
                                     .first.split(" :: (")
                                     .first.split(';')
                                     .first;
    TimelineRow& row =
        rows.emplace_back(TimelineRow{static_cast<int>(instruction->line), text.trim().str()});
    row.is_producer = !finding.path.empty() && instruction == producer && index + 1 < path.size();
    forEachQueue(
        index + 1 < path.size() ? instruction->queues & displayed_queues : 0,
        [&, issue_index = index](Queue queue) {
          row.pending_intervals.push_back({std::string(getName(family.getCounter(queue))),
                                           findRetirementIndex(family, queue, path, issue_index)});
        });
  }
  // Remove the leading rows whose operations have all retired by the start of the path.
  const auto producer_index = static_cast<int>(llvm::find(path, producer) - path.begin());
  const auto is_pending_on_path = [&](const PendingInterval& interval) {
    return interval.retirement_index < 0 || interval.retirement_index > producer_index;
  };
  int skipped_count = 0;
  while (!finding.path.empty() && skipped_count < producer_index &&
         llvm::none_of(rows[skipped_count].pending_intervals, is_pending_on_path))
    ++skipped_count;
  rows.erase(rows.begin(), rows.begin() + skipped_count);
  for (TimelineRow& row : rows) {
    for (PendingInterval& interval : row.pending_intervals)
      interval.retirement_index -= interval.retirement_index < 0 ? 0 : skipped_count;
  }
  return rows;
}

llvm::json::Value toJSON(const PendingInterval& interval) {
  return llvm::json::Object{{"counter", toJsonString(interval.counter)},
                            {"retired", interval.retirement_index}};
}

llvm::json::Value toJSON(const TimelineRow& row) {
  return llvm::json::Object{{"line", row.line},
                            {"text", toJsonString(row.text)},
                            {"flights", row.pending_intervals},
                            {"culprit", row.is_producer}};
}

bool fromJSON(const llvm::json::Value& value, PendingInterval& interval, llvm::json::Path path) {
  llvm::json::ObjectMapper json(value, path);
  return json && json.map("counter", interval.counter) &&
         json.map("retired", interval.retirement_index);
}

bool fromJSON(const llvm::json::Value& value, TimelineRow& row, llvm::json::Path path) {
  llvm::json::ObjectMapper json(value, path);
  return json && json.map("line", row.line) && json.map("text", row.text) &&
         json.map("flights", row.pending_intervals) && json.mapOptional("culprit", row.is_producer);
}

}  // namespace waitfuzz
