#pragma once

#include <mpi.h>

#include "util/communicator.hpp"

namespace slidebase::cli {

/// Wraps MPI_COMM_WORLD, and initializes and finalizes MPI, so only one instance may exist. A
/// communication error aborts the job (MPI's default); a file error throws ErrorCode::io.
class MpiCommunicator final : public Communicator {
 public:
  MpiCommunicator();
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;
  ~MpiCommunicator() override;

  unsigned get_rank_count() const override { return rank_count_; }
  unsigned get_rank() const override { return rank_; }
  unsigned get_local_rank_count() const override { return local_rank_count_; }

  void all_reduce_sum(std::span<std::uint64_t> values) override;
  void all_to_all(std::span<const std::uint64_t> sent, std::span<const std::size_t> word_counts,
                  std::vector<std::uint64_t>& received) override;

  void open_file(const std::string& path) override;
  void write_file(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;
  void close_file() override;

  /// Returns the total bytes that this rank has passed to all_to_all().
  std::uint64_t get_bytes_sent() const { return bytes_sent_; }

  /// Removes the partially written file, and terminates every rank with `status`.
  [[noreturn]] static void abort(int status);

 private:
  /// Throws ErrorCode::io unless `result` is MPI_SUCCESS.
  void check_io_result(int result) const;

  int rank_count_ = 0;
  int rank_ = 0;
  int local_rank_count_ = 0;
  std::uint64_t bytes_sent_ = 0;
  MPI_File file_ = MPI_FILE_NULL;
};

}  // namespace slidebase::cli
