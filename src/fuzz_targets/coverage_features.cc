#include "src/fuzz_targets/coverage_features.h"

#include <algorithm>
#include <bit>

#include "oracles/analysis/control_flow.h"

namespace waitfuzz {
namespace {

void recordCodeFeatures(const Function& function, std::span<const QueueSet> pending_queues,
                        bool is_fine, Harness& harness) {
  const size_t family_index = getFamilyIndex(*function.family);
  const Predecessors predecessors(function);
  for (uint32_t block_index = 0; block_index < function.blocks.size(); ++block_index) {
    const Block& block = function.blocks[block_index];
    const auto edges = predecessors.getEdges(block_index);
    const bool is_loop_header = std::ranges::any_of(edges, &Predecessors::Edge::is_back_edge);
    const unsigned block_kind = is_loop_header ? 2 : (edges.size() > 1 ? 1 : 0);
    for (uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& instruction = function.instructions[i];
      const QueueSet pending = pending_queues[i];
      if (instruction.kind != Kind::Wait) {
        // One feature for each queue, since their combinations would fill the engine's table.
        harness.recordFeature(FeatureKind::Issue, family_index, instruction.kind,
                              std::min<QueueSet>(pending, 1));
        forEachQueue(is_fine ? pending : 0, [&](Queue queue) {
          harness.recordFeature(FeatureKind::Run, family_index, instruction.kind, queue);
        });
        continue;
      }
      const Kind next_kind = i + 1 < block.end ? function.instructions[i + 1].kind : Kind::End;
      for (const Counter counter : kCounters) {
        if (!instruction.wait.waitsOn(counter)) continue;
        const unsigned bound_width = std::bit_width(instruction.wait[counter]);
        harness.recordFeature(FeatureKind::Wait, family_index, counter,
                              is_fine ? bound_width : std::min(bound_width, 1U),
                              pending & function.family->getQueuesOnCounter(counter));
        if (is_fine)
          harness.recordFeature(FeatureKind::WaitPosition, family_index, counter, bound_width == 0,
                                next_kind, block_kind);
      }
    }
  }
}

}  // namespace

ValidationOptions makeValidationOptions(Harness& harness, FeatureGranularity granularity) {
  return {.computes_rule_coverage = harness.isSamplingRuleCoverage(),
          .on_analysis = [&harness, granularity](const Function& function,
                                                 std::span<const QueueSet> pending_queues) {
            recordCodeFeatures(function, pending_queues, granularity == FeatureGranularity::Fine,
                               harness);
          }};
}

}  // namespace waitfuzz
