// The `scramble` command.

#include "lookup/record_printer.hpp"

namespace slidebase::cli {

void run_scramble_command(const CommandContext& context) {
  RecordPrinter printer(context);
  std::string& text = context.out.text;
  const Request request{.command = Command::scramble, .needs_sample_distances = !printer.is_text()};
  printer.execute<Sample>(request, [&](const Sample& sample) {
    if (!printer.is_text()) return;
    if (sample.moves_from_goal) {
      append_moves(text, sample.goal, sample.moves_from_goal->moves,
                   context.get_options().move_format);
    } else {
      sample.board.append_to(text);
    }
    text += '\n';
  });
  printer.finish();
}

}  // namespace slidebase::cli
