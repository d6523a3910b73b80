#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace slidebase {

/// One process's interface to a group of processes (MPI ranks) that generate a table together. With
/// ExecutionContext::communicator set, rank 0 calls generate_file() or Store::generate_and_save()
/// while the other ranks call run_worker_rank(); or every rank calls count_states(). If a rank
/// throws, the other ranks may block forever, so the caller must terminate them.
///
/// Except for write_file(), the operations are collective: every rank makes the same calls in the
/// same order. Calls may come from any thread, but never concurrently.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual unsigned get_rank_count() const = 0;
  /// Returns this process's rank, from 0.
  virtual unsigned get_rank() const = 0;
  /// Returns the number of ranks that share this host's memory, including this rank.
  virtual unsigned get_local_rank_count() const = 0;

  /// Replaces each element of `values` with its sum over all ranks, modulo 2^64.
  virtual void all_reduce_sum(std::span<std::uint64_t> values) = 0;
  /// Splits `sent` into consecutive blocks and sends word_counts[r] words to rank r. Stores the
  /// words that all ranks sent to this rank in `received`.
  virtual void all_to_all(std::span<const std::uint64_t> sent,
                          std::span<const std::size_t> word_counts,
                          std::vector<std::uint64_t>& received) = 0;

  /// Opens the file that rank 0 created at `path`. The other ranks pass an empty `path`.
  virtual void open_file(const std::string& path) = 0;
  virtual void write_file(std::uint64_t offset, std::span<const std::uint8_t> bytes) = 0;
  /// Returns after every rank's writes have been flushed to disk.
  virtual void close_file() = 0;
};

}  // namespace slidebase
