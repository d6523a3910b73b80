// slidebase-gen-mpi: generates a table file on several MPI ranks.

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "gen/generator_command.hpp"
#include "gen/mpi_communicator.hpp"
#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

constexpr Usage kUsage{
    Command::generate, "",
    "Generate the same table file as slidebase-gen, with the states distributed over MPI ranks.",
    R"(
  mpirun -n 4 slidebase-gen-mpi --size 7x2 -o 7x2.slide.zst
  mpirun -n 4 slidebase-gen-mpi --size 5x3 --count
  srun --mpi=pmix slidebase-gen-mpi --size 4x4 --encoding bits -o 4x4.slide.zst)"};

/// Runs `step`, which must not communicate, and returns the same status on every rank: that of the
/// lowest rank whose `step` threw, or ExitStatus::ok. Only that rank logs its error.
ExitStatus run_collectively(MpiCommunicator& comm, const std::function<void()>& step) {
  std::optional<Error> step_error;
  try {
    step();
  } catch (const Error& error) {
    step_error = error;
  }
  std::vector<std::uint64_t> statuses(comm.get_rank_count());
  if (step_error)
    statuses[comm.get_rank()] = static_cast<std::uint64_t>(to_exit_status(step_error->code()));
  comm.all_reduce_sum(statuses);
  const auto first_failure =
      std::find_if(statuses.begin(), statuses.end(), [](auto code) { return code != 0; });
  if (first_failure == statuses.end()) return ExitStatus::ok;
  if (first_failure - statuses.begin() == comm.get_rank())
    log_to_stderr(format_error_with_hint(*step_error));
  return static_cast<ExitStatus>(*first_failure);
}

/// Throws ErrorCode::bad_input if the launcher started several tasks that MPI did not connect. Each
/// would be rank 0 of 1, and would generate the whole table.
void require_connected_ranks(const Communicator& comm) {
  if (comm.get_rank_count() > 1) return;
  // The first variable that is set belongs to the innermost launcher: mpirun may itself use srun.
  // SLURM_NTASKS is the size of the allocation, so it says nothing about this launch.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* task_count = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no setenv call.
    if (task_count == nullptr) continue;
    if (std::strtol(task_count, nullptr, 10) <= 1) return;
    throw Error(
        ErrorCode::bad_input,
        str_cat(name, " is ", task_count,
                ", but MPI_COMM_WORLD has 1 rank, so every task would run as rank 0; use "
                "srun --mpi=pmix, or the mpirun of the MPI that this program was built with"));
  }
}

void log_requirements(const GeneratorRequest& request, const Communicator& comm) {
  const auto format_size = [](std::uint64_t bytes) {
    return format_byte_size(static_cast<double>(bytes));
  };
  log_to_stderr(str_cat(
      request.recipe.str(), ": ",
      is_distributable(request.recipe) ? "each of " + format_plural(comm.get_rank_count(), "rank")
                                       : "rank 0 alone",
      " needs ",
      format_size(estimate_bytes_per_rank(request.recipe, request.mode, comm.get_rank_count())),
      " of memory",
      request.mode == GenerationMode::write
          ? ", and the file " + format_size(request.recipe.needs().disk)
          : ""));
}

/// Returns a progress callback that logs one line per minute, as a job's log is not a terminal.
std::function<bool(const Progress&)> make_progress_logger() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::minutes kInterval(1);
  return [kInterval, next_log_time = Clock::now() + kInterval](const Progress& progress) mutable {
    throw_if_interrupted();
    if (Clock::now() < next_log_time) return true;
    next_log_time = Clock::now() + kInterval;
    log_to_stderr(progress.stage == Progress::Stage::writing
                      ? str_cat("written ", static_cast<int>(progress.fraction * 100), "%")
                      : str_cat("depth ", progress.depth, ", ",
                                format_thousands(progress.state_count), " states"));
    return true;
  };
}

/// Runs this rank's part of `request`. Rank 0 prints the result.
void run_rank(GeneratorRequest request, const Arguments& arguments, MpiCommunicator& comm,
              Output& out) {
  if (comm.get_rank() == 0) {
    request.context.on_progress = make_progress_logger();
    run_generator(request, arguments, out);
  } else if (request.mode == GenerationMode::write) {
    run_worker_rank(request.recipe, request.context);
  } else if (is_distributable(request.recipe)) {
    count_states(request.recipe, request.context);
  }
  if (!is_distributable(request.recipe)) return;
  std::uint64_t bytes = comm.get_bytes_sent();
  comm.all_reduce_sum({&bytes, 1});
  if (comm.get_rank() == 0) out.log_message("the ranks exchanged " + format_plural(bytes, "byte"));
}

ExitStatus run_main(std::vector<std::string> args) {
  MpiCommunicator comm;
  std::optional<Arguments> arguments;
  std::optional<GeneratorRequest> request;
  const ExitStatus setup_status = run_collectively(comm, [&] {
    arguments.emplace("slidebase-gen-mpi", std::span(&kUsage, 1), std::move(args));
    if (comm.get_rank() == 0) arguments->print_help_or_version();
    if (arguments->has_option("help") || arguments->has_option("version")) return;
    arguments->validate();
    require_connected_ranks(comm);
    if (arguments->get_value("output") == "-")
      throw Error(ErrorCode::bad_input, "MPI ranks cannot write a table to stdout; use -o FILE");
    request = parse_request(*arguments);
    request->context.communicator = &comm;
    if (comm.get_rank() == 0) log_requirements(*request, comm);
    if (comm.get_rank() == 0 || is_distributable(request->recipe))
      require_memory(request->recipe, request->mode, request->context);
  });
  // `request` is unset after --help or --version.
  if (setup_status != ExitStatus::ok || !request) return setup_status;

  const ExitStatus status = run_and_report_errors(
      [&] { return Output::run([&](Output& out) { run_rank(*request, *arguments, comm, out); }); });
  // The other ranks may be blocked in a collective operation.
  if (status != ExitStatus::ok) MpiCommunicator::abort(static_cast<int>(status));
  return status;
}

}  // namespace
}  // namespace slidebase::cli

int main(int argc, char** argv) {
  return slidebase::cli::run_program(argc, argv, slidebase::cli::run_main);
}
