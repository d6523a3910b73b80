#include "gen/mpi_communicator.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <numeric>

#include "util/file_paths.hpp"
#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): a signal handler can only read a global.
std::array<char, PATH_MAX> partial_file_path{};

/// Installs signal handlers that remove `partial_file_path`. When a rank dies, the launcher signals
/// the other ranks, which may be blocked inside MPI and so cannot unwind.
void install_cleanup_handlers() {
  struct sigaction action{};
  action.sa_handler = [](int signal) {
    ::unlink(partial_file_path.data());
    static_cast<void>(std::raise(signal));  // SA_RESETHAND has restored the default action.
  };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous{};
    if (::sigaction(signal, nullptr, &previous) == 0 && previous.sa_handler != SIG_IGN)
      ::sigaction(signal, &action, nullptr);
  }
}

int to_mpi_count(std::size_t count) {
  if (count > INT_MAX)
    throw Error(ErrorCode::limit, "a message is too long for MPI; use more ranks");
  return static_cast<int>(count);
}

/// Returns the exclusive prefix sums of `counts`, followed by their total.
std::vector<int> compute_offsets(const std::vector<int>& counts) {
  std::vector<int> offsets{0};
  for (const int count : counts)
    offsets.push_back(to_mpi_count(std::size_t{0} + offsets.back() + count));
  return offsets;
}

}  // namespace

MpiCommunicator::MpiCommunicator() {
  int thread_level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &thread_level);
  if (thread_level < MPI_THREAD_SERIALIZED)
    throw Error(ErrorCode::limit, "this MPI library does not support calls from threads");
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count_);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm host_ranks = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, /*key=*/0, MPI_INFO_NULL, &host_ranks);
  MPI_Comm_size(host_ranks, &local_rank_count_);
  MPI_Comm_free(&host_ranks);
}

MpiCommunicator::~MpiCommunicator() { MPI_Finalize(); }

void MpiCommunicator::abort(int status) {
  ::unlink(partial_file_path.data());
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

void MpiCommunicator::all_reduce_sum(std::span<std::uint64_t> values) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), to_mpi_count(values.size()), MPI_UINT64_T, MPI_SUM,
                MPI_COMM_WORLD);
}

void MpiCommunicator::all_to_all(std::span<const std::uint64_t> sent,
                                 std::span<const std::size_t> word_counts,
                                 std::vector<std::uint64_t>& received) {
  std::vector<int> send_counts(word_counts.size());
  std::transform(word_counts.begin(), word_counts.end(), send_counts.begin(), to_mpi_count);
  std::vector<int> receive_counts(send_counts.size());
  MPI_Alltoall(send_counts.data(), /*sendcount=*/1, MPI_INT, receive_counts.data(), /*recvcount=*/1,
               MPI_INT, MPI_COMM_WORLD);
  const std::vector<int> receive_offsets = compute_offsets(receive_counts);
  received.resize(receive_offsets.back());
  MPI_Alltoallv(sent.data(), send_counts.data(), compute_offsets(send_counts).data(), MPI_UINT64_T,
                received.data(), receive_counts.data(), receive_offsets.data(), MPI_UINT64_T,
                MPI_COMM_WORLD);
  bytes_sent_ += sent.size_bytes();
}

// Broadcasts the absolute path, because the ranks' working directories may differ.
void MpiCommunicator::open_file(const std::string& path) {
  if (rank_ == 0)
    std::filesystem::absolute(path).native().copy(partial_file_path.data(),
                                                  partial_file_path.size() - 1);
  MPI_Bcast(partial_file_path.data(), PATH_MAX, MPI_CHAR, /*root=*/0, MPI_COMM_WORLD);
  install_cleanup_handlers();
  if (!path_exists(partial_file_path.data())) {
    const std::string directory = to_native_path(partial_file_path.data()).parent_path();
    throw Error(ErrorCode::io,
                str_cat("rank ", rank_, " cannot see the files of rank 0 in ", directory));
  }
  check_io_result(MPI_File_open(MPI_COMM_WORLD, partial_file_path.data(), MPI_MODE_WRONLY,
                                MPI_INFO_NULL, &file_));
}

void MpiCommunicator::write_file(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  MPI_Status status;
  check_io_result(MPI_File_write_at(file_, static_cast<MPI_Offset>(offset), bytes.data(),
                                    to_mpi_count(bytes.size()), MPI_BYTE, &status));
  // Open MPI reports a failed write only as a short count.
  int written_bytes = 0;
  MPI_Get_count(&status, MPI_BYTE, &written_bytes);
  if (written_bytes != to_mpi_count(bytes.size())) check_io_result(MPI_ERR_IO);
}

void MpiCommunicator::close_file() {
  check_io_result(MPI_File_sync(file_));
  check_io_result(MPI_File_close(&file_));
  MPI_Barrier(MPI_COMM_WORLD);
}

void MpiCommunicator::check_io_result(int result) const {
  if (result == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> message{};
  int length = 0;
  MPI_Error_string(result, message.data(), &length);
  throw Error(ErrorCode::io, str_cat("rank ", rank_, " cannot write ", partial_file_path.data(),
                                     ": ", message.data()));
}

}  // namespace slidebase::cli
