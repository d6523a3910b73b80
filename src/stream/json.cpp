#include "stream/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "parse/characters.hpp"
#include "slidebase/reader.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

using Json = nlohmann::json;
using Member = JsonRecordParser::Member;

/// A SAX handler that collects an object's top-level members without building a DOM. A callback
/// returns true to continue parsing. `depth_` is 1 directly inside the object.
class MemberCollector final : public Json::json_sax_t {
 public:
  explicit MemberCollector(std::vector<Member>& members) : members_(members) {}

  bool null() override {
    if (depth_ > 1) return append_token("null");
    members_[member_count - 1].is_null = true;
    return true;
  }
  bool boolean(bool value) override { return append_token(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override {
    return append_number(std::to_string(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return append_number(std::to_string(value));
  }
  bool number_float(number_float_t, const string_t& text) override { return append_number(text); }
  bool string(string_t& value) override {
    // In a list, an empty string may be the blank, so keep its quotes.
    return append_token(depth_ > 1 && trim(value).empty() ? std::string_view("\"\"") : value);
  }
  bool binary(binary_t&) override { return true; }  // Never called for JSON text.

  bool start_array(std::size_t) override {
    ++depth_;
    return append_token("[");
  }
  bool end_array() override {
    --depth_;
    return append_token("]");
  }
  // "{object" is not a valid cell, so a nested object never parses as a board.
  bool start_object(std::size_t) override { return ++depth_ == 1 || append_token("{object"); }
  bool end_object() override { return --depth_ == 0 || append_token("}"); }

  bool key(string_t& name) override {
    if (depth_ != 1) return true;
    if (member_count == members_.size()) members_.emplace_back();
    Member& member = members_[member_count++];
    if (member.key != name) member.key = name;
    member.value.clear();
    member.is_number = member.is_null = false;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const Json::exception&) override {
    error_position = position;
    return false;
  }

  std::size_t member_count = 0;
  std::size_t error_position = 0;

 private:
  bool append_token(std::string_view text) {
    std::string& value = members_[member_count - 1].value;
    if (!value.empty()) value += ' ';
    value += text;
    return true;
  }

  bool append_number(std::string_view text) {
    members_[member_count - 1].is_number = depth_ == 1;
    return append_token(text);
  }

  std::vector<Member>& members_;
  int depth_ = 0;
};

}  // namespace

void JsonRecordParser::parse_object(std::string_view text, Record& record) {
  MemberCollector collector(members_);
  const bool is_valid = Json::sax_parse(text.data(), text.data() + text.size(), &collector);
  const std::span<const Member> members = std::span(members_).first(collector.member_count);

  const auto has_key = [](const Member& member, const std::string& key) {
    return member.key == key;
  };
  if (!columns_ || !std::equal(members.begin(), members.end(), columns_->get_names().begin(),
                               columns_->get_names().end(), has_key)) {
    std::vector<std::string> keys;
    for (const Member& member : members) keys.push_back(member.key);
    columns_.emplace(std::move(keys), column_options_);
  }
  values_.clear();
  for (const Member& member : members) values_.emplace_back(member.value);
  columns_->fill_record(values_, record);

  if (record.metadata.raw_record) record.metadata.raw_record->is_json_object = true;
  if (!is_valid)
    record.error =
        make_input_error("the record is not valid JSON at character ", collector.error_position);
  if (const std::optional<std::size_t> id = columns_->get_id_column()) {
    record.metadata.is_id_numeric = members[*id].is_number;
    if (members[*id].is_null) record.metadata.id.reset();
  }
  if (record.metadata.moves && !record.metadata.moves->empty()) return;
  // Null moves mean no attempt, unless the record has "solvable": false.
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].is_null && columns_->is_moves_column(i)) record.metadata.moves.reset();
  }
  for (const Member& member : members) {
    if (member.key == "solvable" && member.value == "false" && !record.metadata.moves) {
      record.metadata.moves = "unsolvable";
    }
  }
}

std::string to_valid_utf8(std::string_view text) {
  return Json::parse(Json(text).dump(/*indent=*/-1, /*indent_char=*/' ', /*ensure_ascii=*/false,
                                     Json::error_handler_t::replace));
}

void append_json_string(std::string& json, std::string_view text) {
  const auto needs_no_escape = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), needs_no_escape)) {
    json.append(1, '"').append(text).append(1, '"');
  } else {
    json += Json(text).dump(/*indent=*/-1, /*indent_char=*/' ', /*ensure_ascii=*/false,
                            Json::error_handler_t::replace);
  }
}

}  // namespace slidebase
