#pragma once

#include <array>
#include <memory>
#include <optional>

#include "convert.hpp"
#include "slidebase/solver.hpp"
#include "slidebase/store.hpp"

namespace slidebase::python {

/// The process-wide table store, and the most recent solver of each command. Constructing a Solver
/// takes longer than a table lookup.
struct SolverCache {
  struct Entry {
    nb::dict keywords;
    Solver solver;
  };

  std::shared_ptr<Store> store;
  std::array<std::optional<Entry>, kCommandNames.size()> entries = {};
};

/// Owns a solver for one Python call: the cached solver of `command` if it has the same `keywords`,
/// and otherwise a new one. The constructor and the destructor require the GIL.
class SolverLease {
 public:
  SolverLease(SolverCache& cache, Command command, const nb::dict& keywords)
      : command(command),
        slot_(&cache.entries[static_cast<std::size_t>(command)]),
        entry_(*slot_ && are_identical(keywords, (*slot_)->keywords)
                   ? *std::exchange(*slot_, {})
                   : Entry{keywords, Solver(to_options(keywords, command), cache.store)}) {}
  SolverLease(const SolverLease&) = delete;
  ~SolverLease() {
    if (slot_ != nullptr && are_immutable(entry_.keywords)) *slot_ = std::move(entry_);
  }

  Solver& get_solver() { return entry_.solver; }
  const Options& get_options() const { return entry_.solver.get_options(); }
  /// Keeps the solver out of the cache, because its goal will differ from that of its keywords.
  void disable_caching() { slot_ = nullptr; }

  const Command command;

 private:
  using Entry = SolverCache::Entry;

  /// Returns false if the meaning of `keywords` can change later, as a list or a table file can.
  static bool are_immutable(const nb::dict& keywords) {
    for (const auto [name, value] : keywords) {
      if (to_string_view(name) == "table") return false;
      const bool is_number = PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr());
      if (!value.is_none() && !is_number && !nb::isinstance<nb::str>(value)) return false;
    }
    return true;
  }

  /// Compares the values by object identity.
  static bool are_identical(const nb::dict& keywords, const nb::dict& other_keywords) {
    for (const auto [name, value] : keywords) {
      if (PyDict_GetItem(other_keywords.ptr(), name.ptr()) != value.ptr()) return false;
    }
    return keywords.size() == other_keywords.size();
  }

  std::optional<Entry>* slot_;  // Receives entry_ on destruction; null if caching is disabled.
  // Moved out of the cache, so that concurrent calls never share a solver.
  Entry entry_;
};

}  // namespace slidebase::python
