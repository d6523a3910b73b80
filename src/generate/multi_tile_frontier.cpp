#include "generate/multi_tile_frontier.hpp"

namespace slidebase {

MultiTileFrontier::MultiTileFrontier(const BitsetTransitions& transitions)
    : transitions_(transitions) {
  for (StateSet* set : {&current_, &next_})
    *set = {PageBuffer(transitions.get_word_count() * sizeof(Word)),
            std::vector<std::uint8_t>(transitions.get_chunk_count())};
  const std::size_t goal_chunk = std::size_t{transitions.get_indexer().get_goal_configuration()} *
                                 transitions.get_chunks_per_config();
  *get_chunk_words(current_, goal_chunk) = 1;  // The goal has permutation rank 0.
  current_.nonempty_flags[goal_chunk] = 1;
}

/// Sets `chunk` of next_ to the predecessors of the states of `source` whose blank is
/// `config_offset` away. The first pass, where the offset is negative, also adds `chunk` of
/// current_.
SLIDEBASE_KERNEL void MultiTileFrontier::propagate_chunk(std::size_t chunk, int config_offset,
                                                         const StateSet& source) {
  const auto config = static_cast<std::uint32_t>(chunk / transitions_.get_chunks_per_config());
  const auto config_chunk =
      static_cast<std::uint32_t>(chunk % transitions_.get_chunks_per_config());
  const auto is_nonempty = [flags = source.nonempty_flags.data()](std::size_t source_chunk) {
    return flags[source_chunk] != 0;
  };
  Chunk result;
  std::fill_n(result.data(), transitions_.get_words_per_chunk(), 0);
  bool has_gathered = config_offset < 0 && merge_chunk(current_, chunk, result.data());
  for (const Transition& transition : transitions_.get_transitions(config)) {
    if (transition.target_configuration != config + config_offset) continue;
    has_gathered |= transitions_.gather_predecessors(
        config, transition, config_chunk, source.words.data_as<Word>(), is_nonempty, result.data());
  }
  set_next_chunk(chunk, has_gathered ? result.data() : nullptr);
}

void MultiTileFrontier::propagate_across_lines(const ParallelRunner& run_parallel) {
  const ScanOrder& scan_order = transitions_.get_indexer().get_scan_order();
  const int line_count = scan_order.get_cell_count() / scan_order.get_line_length();
  const std::size_t chunks_per_line = transitions_.get_chunk_count() / line_count;
  const auto propagate_line = [&](int line, int source_line, const StateSet& source) {
    run_parallel(chunks_per_line, [&](std::size_t first, std::size_t end) {
      dispatch_simd(transitions_.get_instruction_set(), [&] {
        for (std::size_t chunk = first; chunk < end; ++chunk)
          propagate_chunk(line * chunks_per_line + chunk,
                          (source_line - line) * scan_order.get_line_length(), source);
      });
    });
  };
  // The first pass does not write line 0 of next_, so line 1 reads current_ instead.
  for (int line = 1; line < line_count; ++line)
    propagate_line(line, line - 1, line == 1 ? current_ : next_);
  for (int line = line_count - 2; line >= 0; --line) propagate_line(line, line + 1, next_);
}

}  // namespace slidebase
