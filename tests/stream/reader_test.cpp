#include <functional>

#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/recording_listener.hpp"

namespace slidebase::testing {
namespace {

constexpr const char* kDepth8Board = "4 1 3/7 2 6/5 8 0";

/// A stream is `prefix`, the formatted boards joined by `separator`, and `suffix`.
struct StreamFormat {
  std::string prefix;
  std::function<std::string(const Board&)> format_board;
  std::string separator = "\n";
  std::string suffix = {};
};

std::vector<StreamFormat> make_stream_formats() {
  const auto format_nested_list = [](const Board& board) {
    return "[[" + join_tiles(board, ", ", "], [") + "]]";
  };
  const auto format_json_object = [=](const Board& board) {
    return R"({"note": "]}\"", "Board": )" + format_nested_list(board) + "}";
  };
  const auto format_with_size = [](const Board& board, const char* separator) {
    return str_cat(board.get_shape().get_column_count(), "x", board.get_shape().get_row_count(),
                   ":", join_tiles(board, separator, separator));
  };
  return {
      {"", [](const Board& board) { return board.str(); }},
      {"Some boards\n\n",
       [](const Board& board) { return join_tiles(board, ",", ";", "x") + " # so"; }, "\r\n"},
      {"", [](const Board& board) { return join_tiles(board, "\u00A0", "/", "-1"); }, "\r"},
      {"\uFEFF", format_nested_list},
      {"", [=](const Board& board) { return format_with_size(board, ","); }},
      {"", [](const Board& board) { return join_tiles(board, "\t", "\n", "_"); }, "\n\n"},
      {"", [](const Board& board) { return "[" + join_tiles(board, ", ", "],\n[") + "]"; }, "\n\n"},
      {"",
       [](const Board& board) {
         return "+--+\n| " + join_tiles(board, " | ", " |\n+--+\n| ", " ") + " |\n+--+";
       }},
      {"",
       [](const Board& board) {
         return "array([[" + join_tiles(board, ", ", "],\n       [") + "]])";
       }},
      {"[", [](const Board& board) { return "[[" + join_tiles(board, " ", "]\n  [") + "]]"; },
       "\n\n ", "]"},
      {"[", format_nested_list, ", ", "]"},
      {"[", [](const Board& board) { return "'" + board.str() + "'"; }, ", ", "]"},
      {"", [](const Board& board) { return join_tiles(board, " ", "/", "#"); }},
      {"", [](const Board& board) { return join_tiles(board, " ", "\n", "#"); }, "\n\n"},
      {"", [](const Board& board) { return join_tiles(board, ",", "\n", ""); }, "\n\n"},
      {"",
       [](const Board& board) {
         return join_tiles(board, " ", "/", str_cat(board.get_shape().get_cell_count()));
       }},
      {"", [](const Board& board) { return "row: " + join_tiles(board, " ", "\nrow: ", "-"); },
       "\n\n"},
      {"",
       [](const Board& board) {
         return "a = [[" + join_tiles(board, ", ", "],\n  [", "' '") + "]]";
       }},
      {"",
       [](const Board& board) {
         return board.get_shape().str() + "\n" + join_tiles(board, " ", "\n", "□");
       }},
      {"",
       [](const Board& board) {
         return board.get_shape().str() + "\n" + join_tiles(board, "\n", "\n");
       }},
      {"Week 3,\nwho,start\n", [](const Board& board) { return "a," + board.str(); }},
      {"", format_json_object},
      {"[\n  ", format_json_object, ",\n  ", "\n]\n"},
      {"id;BOARD\n", [](const Board& board) { return "\"a;\"\"b\";" + board.str(); }},
      {"note,board,\n",
       [](const Board& board) { return ",\"" + join_tiles(board, ",", "\n") + "\""; }, "\n,,\n"},
  };
}

TEST_CASE("BoardReader parses random boards in every stream format, for any chunk size") {
  std::mt19937 engine(17);
  for (int trial = 0; trial < 120; ++trial) {
    const int row_count = 2 + static_cast<int>(engine() % 6);
    const Shape shape(row_count, 2 + static_cast<int>(engine() % 6));
    std::vector<Board> boards(1 + engine() % 30, Board::last(shape));
    Entries expected;
    for (Board& board : boards)
      expected.push_back((board = make_random_board(shape, engine)).str());
    for (const StreamFormat& format : make_stream_formats()) {
      std::string text = format.prefix;
      for (const Board& board : boards)
        text += (&board == boards.data() ? "" : format.separator) + format.format_board(board);
      text += format.suffix;
      CAPTURE(text);
      const RecordingListener unsplit(text);
      REQUIRE(unsplit.boards == expected);
      REQUIRE(RecordingListener(text, {}, 1 + engine() % 40).details == unsplit.details);
    }
  }
}

TEST_CASE("BoardReader distinguishes sizes, counts, empty lines and typos") {
  const auto read_entries = [](const char* text) { return RecordingListener(text).boards; };
  CHECK(read_entries("x,2,4;1,5,3 # so\n2,5,1;3,x,4 # so") ==
        Entries{"0 2 4/1 5 3", "2 5 1/3 0 4"});
  CHECK(read_entries("|1|0|3|2|\n+-+\n|12|8|11|5|\n+-+\n|7|15|14|6|\n+-+\n|10|9|13|") ==
        Entries{"error"});
  CHECK(read_entries("04\n167\n238\n413\n726\n580") == Entries{"error", kDepth8Board});
  CHECK(read_entries("8 3\n1 0 7\n6 4 2\n6 3 1\n8 8 0\n2 7 5\n4 1 3\n7 2 6\n5 8 0") ==
        Entries{"error", "error", kDepth8Board});
  CHECK(read_entries("[[13,20,' '],[1,2,3],[4,5,6],[7,8,9],[10,11,12],[14,15,16],[17,18,19]]")
            .size() == 1);
  CHECK(read_entries("3 3\n8 6 7\n2 5 4\n3 0 1\n") == Entries{kDepth31Board});
  CHECK(read_entries("2\n3\n8 6 7\n2 5 4\n3 0 1\n3\n413\n726\n580") ==
        Entries{kDepth31Board, kDepth8Board});
  CHECK(read_entries("8 6 7\n\n2 5 4\n\n3 0 1\n\n\n4 1 3\n\n7 2 6\n\n5 8 0\n") ==
        Entries{kDepth31Board, kDepth8Board});
  CHECK(read_entries("1 2 3\n\n8 6 7\n2 5 4\n3 0 1\n") == Entries{"error", kDepth31Board});
  CHECK(read_entries("8 6 7\n2 5\n3 0 1\n4 1 3\n7 2 6\n5 8 0\n") == Entries{"error", kDepth8Board});
  CHECK(read_entries("8 6\n2 5 4\n3 0 1\n4 1 3\n7 2 6\n5 8 0\n") == Entries{"error", kDepth8Board});
  CHECK(read_entries("1 2 3\n4 5 0\n\n8 6 7\n2 5 4\n3 0 1\n") ==
        Entries{"1 2 3/4 5 0", kDepth31Board});
  CHECK(read_entries("3\n1 2 3\n4 5 0\n") == Entries{"error"});
  CHECK(read_entries("1 2 3 0\n0 1 2 3\n1230\n") == Entries{"1 2/3 0", "0 1/2 3", "1 2/3 0"});
  CHECK(read_entries("10\n23\n") == Entries{"1 0/2 3"});
  CHECK_EMPTY(read_entries("0\n"));
  CHECK(read_entries("```csv\nboard,goal\n867254301,Ｌast.\n```\n") == Entries{kDepth31Board});
  CHECK(read_entries("#N/A\n\"\"\n-\nnull\nBoard 3 867254301\n") == Entries(5, "error"));
  CHECK(read_entries("Saved 2027-01-02 12:30\n八数码\n== Depth 31 ==\nboard\n867254301") ==
        Entries{kDepth31Board});
  CHECK(read_entries("[8,6,7,2,5,4,3,0,1\n[4,1,3,7,2,6,5,8,0]\n") ==
        Entries{kDepth31Board, kDepth8Board});
  CHECK(read_entries("[[8,6,7],[2,5,4],[3,0,1]\n[[4,1,3],[7,2,6],[5,8,0]]\n") ==
        Entries{"error", kDepth8Board});
  CHECK(read_entries("[[8,6,7,2,5,4,3,3,1],[4,1,3,7,2,6,5,8,0]]") ==
        Entries{"error", kDepth8Board});
  CHECK(read_entries("[null, \"413726580\"") == Entries{"error", kDepth8Board, "stream_error"});
  CHECK(read_entries("{\"board\": \"86\n{\"board\": \"413726580\"}\n{\"id\": 1}") ==
        Entries{"error", kDepth8Board, "error"});
  CHECK(read_entries("id,board\n1,\n#2,867254301\n# note\n3,8,6,7\nid,board\n4,\"413") ==
        Entries{"error", kDepth31Board, "error", "error"});

  CHECK(read_entries("board,id\n#N/A,b\n#REF!,c\n867254301,d") ==
        Entries{"error", "error", kDepth31Board});
  CHECK(read_entries("carol,112233440\nal,1 2 3/4 4 0\nPuzzle 1 123456078\nPuzzle 2: 123456778") ==
        Entries(4, "error"));
  CHECK(read_entries("[8,6,7,2,5,4,3,0,1\n 413726580\n 413726580") ==
        Entries{kDepth31Board, kDepth8Board, kDepth8Board});
  CHECK(read_entries("{\"id\": 1,\n413726580") == Entries{"error", kDepth8Board});
  CHECK(read_entries("board,moves,,\n867254301,u,u,\n867254301,u,,") ==
        Entries{"error", kDepth31Board});
  CHECK(read_entries("Name,Moves\nAnn,ll") == Entries{"stream_error"});

  // Nine 3x3 boards of one line each must be distinguished from one 9x9 grid.
  std::string nine_boards = "9\n";
  for (int i = 0; i < 9; ++i) nine_boards += "8 6 7 2 5 4 3 0 1\n";
  CHECK(read_entries(nine_boards.c_str()) == Entries(9, kDepth31Board));
  CHECK(read_entries(("9\n" + join_tiles(Board::first({9, 9}), " ", "\n")).c_str()) ==
        Entries{Board::first({9, 9}).str()});
}

TEST_CASE("the fixed-format fast path matches the general parser, with and without typos") {
  std::mt19937 engine(19);
  const std::string typo_characters = "0123456789 ,/x#-.\r\n";
  for (int trial = 0; trial < 600; ++trial) {
    const Shape shape =
        std::array{Shape(3, 3), Shape(4, 3), Shape(4, 4), Shape(2, 7), Shape(7, 7)}[trial % 5];
    const std::string tile_separator = std::array{" ", ",", ", ", "\t"}[engine() % 4];
    const std::string row_separator = engine() % 2 == 0 ? "/" : tile_separator;
    const std::string blank_symbol = std::array{"0", "x", "_", "00", "-"}[engine() % 5];
    const std::string line_ending = engine() % 2 == 0 ? "\n" : "\r\n";
    std::string text;
    for (int i = 0; i < 60; ++i)
      text += join_tiles(make_random_board(shape, engine), tile_separator, row_separator,
                         blank_symbol) +
              line_ending;
    for (int typo_index = 0; typo_index < trial % 3; ++typo_index)
      text[engine() % text.size()] = typo_characters[engine() % typo_characters.size()];
    CAPTURE(text);
    const BoardReader::Config config{
        .shape_constraints = {trial % 2 == 0 ? std::optional(shape) : std::nullopt}};
    const RecordingListener unsplit(text, config);
    const RecordingListener bytewise(text, config, 1);  // One-byte chunks disable the fast path.
    REQUIRE(unsplit.boards == bytewise.boards);
    REQUIRE(unsplit.details == bytewise.details);
  }
}

TEST_CASE("records and start-goal pairs supply a goal, an id and moves for each board") {
  CHECK(RecordingListener("Student\tBoard\tGoal\tMoves\nA\t1 2/3 0\tfirst\tul\nB\t1230\t\t\n")
            .details == Entries{"2: 0 1/2 3|A|ul", "3: 1 2/3 0|B|"});
  CHECK(
      RecordingListener(
          R"({"id": 7, "board": "123450", "goal": [[1, 2], [3, 4], [5, 0]], "moves": ["u", "l"]})")
          .details == Entries{"1: 1 2/3 4/5 0|7|[ u l ]"});
  CHECK(RecordingListener("board,Target\n1,last\n1230,first\n2,last\n", {.has_goal_pairs = true})
            .boards == Entries{"error", "1 2/3 0", "error"});
  const RecordingListener pairs("3\nStart\n1 2/3 0\nGoal\n0 1/2 3\n1 2/3 3\n0 1/2 3\n1 2/3 0\n",
                                {.has_goal_pairs = true});
  CHECK(pairs.boards == Entries{"1 2/3 0", "error", "error"});
  CHECK(pairs.details[0] == "3: 0 1/2 3||");
  CHECK(pairs.details[2] == "8: expected a goal after this start board");
}

TEST_CASE("a list longer than kMaxLineBytes is streamed, and a longer record is rejected",
          "[large]") {
  const std::string padding(1 << 16, 'x');
  const std::string record = R"({"board": "867254301", "note": ")" + padding + "\"}";
  std::string list = "[" + record;
  std::string unterminated_quote = "id,board\n\"";
  std::size_t record_count = 1;
  for (; unterminated_quote.size() < kMaxLineBytes + padding.size(); ++record_count) {
    list += "," + record;
    unterminated_quote += padding + "\n";
  }
  CHECK(RecordingListener(list + "]", {}, 65'536).boards.size() == record_count);
  CHECK_ERROR(limit, "line 2", RecordingListener(unterminated_quote, {}, 65'536));
  CHECK_ERROR(limit, "line 2",
              RecordingListener("\n" + std::string(kMaxLineBytes + 1, '1'), {}, 65'536));
}

TEST_CASE("mixed line endings do not change line numbers") {
  std::string boards;
  for (int i = 0; i < 20; ++i) boards += "867254301\r";
  const std::string text = boards + "\n867254300\r" + boards;
  CHECK_THAT(RecordingListener(text).details.at(20), Catch::Matchers::StartsWith("21: "));
}

TEST_CASE("BoardReader rejects lists nested deeper than kMaxNestingDepth") {
  CHECK_ERROR(limit, "nest", RecordingListener(std::string(kMaxNestingDepth + 1, '[')));
}

TEST_CASE("append_json_string escapes control characters and replaces invalid UTF-8") {
  std::string json;
  append_json_string(json, "a\"\\\n\x01\xFF é");
  CHECK(json == "\"a\\\"\\\\\\n\\u0001\uFFFD é\"");
}

}  // namespace
}  // namespace slidebase::testing
