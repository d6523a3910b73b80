#include "slidebase/table.hpp"

#include "puzzle/symmetry.hpp"
#include "table/random_access_file.hpp"
#include "table/table_data.hpp"

namespace slidebase {

const TableInfo& PatternDatabase::get_info() const { return impl_->get_info(); }
const Board& PatternDatabase::get_goal() const { return impl_->get_file().get_header().goal; }

bool PatternDatabase::supports_goal(const Board& goal) const {
  if (!goal.has_distinct_tiles() || !get_goal().has_distinct_tiles())
    return is_equivalent_goal(goal, get_goal());
  return !find_symmetries(goal, get_goal()).empty();
}

AnyTable AnyTable::open(std::unique_ptr<RandomAccessFile> source, const ExecutionContext& context) {
  auto file = std::make_unique<const TableFile>(std::move(source));
  const TableHeader& header = file->get_header();
  if (!header.is_complete()) {
    return PatternDatabase(std::make_shared<const PatternDatabase::Impl>(std::move(file), context));
  }
  return Table(std::make_shared<const Table::Impl>(std::move(file), context), header.goal);
}

AnyTable AnyTable::from_bytes(std::vector<std::uint8_t> bytes, const ExecutionContext& context) {
  return open(open_memory_file(std::move(bytes)), context);
}

const TableData& get_table_data(const AnyTable& table) {
  if (const PatternDatabase* database = table.get_pattern_database()) return database->get_impl();
  return table.get_complete_table().get_impl();
}

const TableInfo& AnyTable::get_info() const { return get_table_data(*this).get_info(); }

const Board& AnyTable::get_goal() const {
  return get_pattern_database() != nullptr ? get_pattern_database()->get_goal()
                                           : get_complete_table().get_goal();
}

void AnyTable::require_goal_support(const Board& goal, std::optional<Metric> metric) const {
  if (metric && metric != get_info().metric) {
    throw_error(ErrorCode::mismatch, get_info().name, " is for the metric ",
                to_name(get_info().metric), ", not ", to_name(*metric));
  }
  const bool is_supported = get_pattern_database() != nullptr
                                ? get_pattern_database()->supports_goal(goal)
                                : get_complete_table().supports_goal(goal);
  if (!is_supported) get_table_data(*this).throw_mismatch(goal);
}

const Table& AnyTable::get_complete_table() const {
  if (const Table* table = std::get_if<Table>(&table_)) return *table;
  throw_error(ErrorCode::mismatch, get_info().name,
              " is a pattern database: expected a complete table");
}

}  // namespace slidebase
