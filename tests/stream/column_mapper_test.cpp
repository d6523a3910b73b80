#include "support/catch.hpp"
#include "support/recording_listener.hpp"

namespace slidebase::testing {
namespace {

/// Parses CSV, TSV or JSON records. `columns` is a value of the option --columns, or empty.
RecordingListener read_records(std::string_view text, std::string_view columns = {}) {
  return RecordingListener(
      text, {.columns = columns.empty() ? ColumnOptions{} : ColumnOptions::parse(columns)});
}

TEST_CASE("a column of boards is the goal if its name denotes a goal") {
  for (const char* name :
       {"goal", "Target", "target_state", "goalBoard", "Final state", "my goal"}) {
    CAPTURE(name);
    CHECK(read_records(str_cat("board,", name, "\n1230,\n867254301,012345678\n")).details ==
          Entries{"2: 1 2/3 0||", "3: 0 1 2/3 4 5/6 7 8||"});
    CHECK(read_records(str_cat(R"({"board": "867254301", ")", name, R"(": "snail"})")).details ==
          Entries{"1: 1 2 3/8 0 4/7 6 5||"});
    CHECK(read_records(str_cat("board,", name, "\n867254301,12345678\n")).boards ==
          Entries{"error"});
  }
  const RecordingListener numeric_columns =
      read_records("board,goal_distance,final_grade,target\n867254301,1230,A,31\n");
  CHECK(numeric_columns.details == Entries{"2: 1 2 3/4 5 6/7 8 0||"});
  CHECK_EMPTY(numeric_columns.warnings);
  CHECK(read_records("board,target_state\n867254301,spiral\n").boards == Entries{"error"});
}

TEST_CASE("an unused column of boards causes exactly one warning") {
  const RecordingListener records =
      read_records("board,next\n867254301,\n867254301,123456780\n867254301,123456780");
  CHECK(records.boards == Entries(3, kDepth31Board));
  CHECK(records.warnings == Entries{"column 'next' also contains boards, and is ignored"});
  CHECK(read_records("board,final,goal\n867254301,012345678,123456780").warnings.size() == 1);
}

TEST_CASE("without a column named board, the only column that contains boards is used") {
  for (const char* text :
       {"name,puzzle,cost,time\na,867254301,1230,0.1234567891\n", ",state\n0,867254301\n",
        "Course,CS101\n\nname,puzzle\na,\"8 6 7\n2 5 4\n3 0 1\"\n",
        "Week 3, group A\nn;p\n1;867254301", "| name | start |\n|---|---|\n| a | 867254301 |\n",
        "start\tgoal\n867254301\t123456780\n",
        "t0,t1,t2,t3,t4,t5,t6,t7,t8,cost\n8,6,7,2,5,4,3,,1,31\n",
        "r0c0,r0c1,r0c2,r1c0,r1c1,r1c2,r2c0,r2c1,r2c2\n8,6,7,2,5,4,3,0,1\n",
        R"({"size": 3, "grid": [[8, 6, 7], [2, 5, 4], [3, "", 1]]})", "Easy, hard\n867254301\n",
        "Easy, medium, hard\n8,6,7\n2,5,4\n3,0,1\n"}) {
    CAPTURE(text);
    CHECK(read_records(text).boards == Entries{kDepth31Board});
  }
  CHECK(read_records("name,puzzle\nann,\nbo,none\ncy,867254331\ndi,867254301\ned,\n").boards ==
        Entries{"error", "error", "error", kDepth31Board, "error"});
  CHECK(read_records("t9,t10,t2,t3,t4,t5,t6,t7,t8\n0,1,8,6,7,2,5,4,3\n").boards ==
        Entries{kDepth31Board});
  CHECK_THAT(read_records("id,board\n1,8.67254E+08\n").details[0], has_substring("spreadsheet"));
  CHECK(read_records("s1,s2,s3,s4,goal1,goal2,goal3,goal4\n1,2,3,0,0,1,2,3\n").details ==
        Entries{"2: 0 1/2 3||"});
}

TEST_CASE("a record with missing or extra fields is one error, in any position") {
  const std::string valid_row = "a,8,6,7,2,5,4,3,0,1,4\n";
  const std::string header = "who,t1,t2,t3,t4,t5,t6,t7,t8,t9,cost\n";
  for (const char* invalid_row :
       {"a,8,6,7,2,5,4,3,1\n", "a,8,6,7,2,5,3,0,1,4\n", "a,8,8,6,7,2,5,4,3,0,1,4\n"}) {
    CAPTURE(invalid_row);
    CHECK(read_records(str_cat(header, invalid_row, valid_row)).boards ==
          Entries{"error", kDepth31Board});
    CHECK(read_records(str_cat(header, valid_row, invalid_row)).boards ==
          Entries{kDepth31Board, "error"});
  }
  CHECK(read_records("name,puzzle\n123456780\nb,867254301").boards ==
        Entries{"error", kDepth31Board});
  CHECK(read_records("name,board,goal\n867254301,123456780\nb,867254301").boards ==
        Entries{"error", kDepth31Board});
}

TEST_CASE("a field of four numbers is a 2x2 board only if its name or an option identifies it") {
  CHECK(read_records(R"({"options": [3, 1, 0, 2], "final_answer": 2})").boards == Entries{"error"});
  CHECK(read_records(R"({"a1": 3, "a2": 1, "a3": 4, "a4": 2})").boards == Entries{"error"});
  CHECK(read_records(R"({"options": [3, 1, 4, 2], "p": "867254301"})").boards ==
        Entries{kDepth31Board});
  CHECK(read_records(R"({"puzzle": [3, 1, 0, 2]})").boards == Entries{"3 1/0 2"});
  CHECK(read_records(R"({"p": [3, 1, 0, 2]})", "board=p").boards == Entries{"3 1/0 2"});
}

TEST_CASE("a quoted header name may contain line breaks") {
  for (const char* header : {"\"Your\nname\",board\n", "\"A\r\n\r\nB\",\"The\npuzzle\"\n",
                             "Title\nname,\"Board\n\"\n"}) {
    CAPTURE(header);
    CHECK(read_records(str_cat(header, "a,867254301\n")).boards == Entries{kDepth31Board});
  }
  const std::string csv = "\"Your\nname\",board\na,867254301\n";
  CHECK(read_records(csv + csv).boards == Entries{kDepth31Board, kDepth31Board});
  CHECK(read_records("The 3\" puzzle\n8 6 7\n2 5 4\n3 0 1").details ==
        Entries{"2: 1 2 3/4 5 6/7 8 0||"});
}

TEST_CASE("the moves and id columns are recognized under alternative names") {
  CHECK(read_records("student_id,puzzle,answer\ns1,867254301,ul\n").details ==
        Entries{"2: 1 2 3/4 5 6/7 8 0|s1|ul"});
  CHECK(read_records("puzzle_id,board,moves,solution\n7,1230,2,ul\n").details ==
        Entries{"2: 1 2/3 0|7|ul"});
  CHECK(read_records(R"({"board": "1230", "path": ["u"]})").details ==
        Entries{"1: 1 2/3 0||[ u ]"});
}

TEST_CASE("ambiguous board columns are an error unless ColumnOptions names the column") {
  const char* csv = "A,Left,Right,Try\nx,867254301,012345678,u\n";
  CHECK(read_records(csv).details == Entries{"2: the board could be in column 'Left' or 'Right'"});
  CHECK(read_records(csv, "board=left, goal=Right,moves=Try,id=A").details ==
        Entries{"2: 0 1 2/3 4 5/6 7 8|x|u"});
  CHECK_THAT(read_records(csv, "board=middle").details[0], has_substring("no column 'middle'"));
  CHECK(read_records("board,goal\n012345678,867254301\n", "board=goal,goal=board").boards ==
        Entries{kDepth31Board});
  CHECK_ERROR(bad_input, "like board=A", ColumnOptions::parse("board"));
  CHECK_ERROR(bad_input, "board, goal, moves or id", ColumnOptions::parse("start=A"));
}

}  // namespace
}  // namespace slidebase::testing
