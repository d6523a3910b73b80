// File and environment access on POSIX systems.

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "util/errors.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"

namespace slidebase {

std::filesystem::path to_native_path(const std::string& path) { return path; }
std::string to_utf8_path(const std::filesystem::path& path) { return path.native(); }

bool path_exists(const std::string& path) { return os::get_file_status(path).has_value(); }

// access() succeeds for root even without a write bit, so the mode is tested too.
bool is_writable_file(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0 && ::access(path.c_str(), W_OK) == 0;
}

bool is_same_file(const std::string& first_path, const std::string& second_path) {
  std::error_code ignored;
  return std::filesystem::equivalent(first_path, second_path, ignored);
}

namespace os {
namespace {

using std::filesystem::perms;

[[noreturn]] void throw_file_error(std::string_view action, std::string_view path,
                                   int cause = errno) {
  throw make_file_error(action, path, {cause, std::generic_category()});
}

bool sync_to_disk(int descriptor) {
#ifdef F_FULLFSYNC
  // On macOS, fsync leaves data in the drive's cache. Some file systems lack F_FULLFSYNC.
  if (::fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
  return ::fsync(descriptor) == 0;
}

/// Returns errno, or 0 on success. A directory that is unreadable or does not support fsync counts
/// as success.
int sync_directory(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return 0;
  const int cause = sync_to_disk(descriptor) ? 0 : errno;
  ::close(descriptor);
  return cause == EINVAL ? 0 : cause;
}

/// Returns false if another process is removing, or has removed, the new file as abandoned.
bool acquire_writer_lock(int descriptor) {
  // After any other flock error, the writer continues without a lock.
  if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  struct stat status{};
  return ::fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

}  // namespace

std::string get_environment_variable(const char* name) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the library never calls setenv.
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string get_cache_directory() {
  // The XDG specification requires relative paths to be ignored.
  if (std::string cache = get_environment_variable("XDG_CACHE_HOME"); cache.starts_with('/'))
    return cache;
  const std::string home = get_environment_variable("HOME");
  return home.empty() ? "" : home + "/.cache";
}

// Identifies the kernel that holds a temporary file's flock, which another host may not see. Cloned
// machines can share a host name, so Linux's boot ID is included.
std::string get_host_identity() {
  std::array<char, 256> host_name{};
  ::gethostname(host_name.data(), host_name.size() - 1);
  std::array<char, 64> boot_id{};
  const int descriptor = ::open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0) {
    if (::read(descriptor, boot_id.data(), boot_id.size() - 1) < 0) boot_id = {};
    ::close(descriptor);
  }
  return str_cat(host_name.data(), " ", boot_id.data());
}

std::optional<FileStatus> get_file_status(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return FileStatus{.is_regular_file = S_ISREG(status.st_mode),
                    .is_directory = S_ISDIR(status.st_mode),
                    .size = static_cast<std::uint64_t>(status.st_size),
                    .permissions = static_cast<perms>(status.st_mode) & perms::all,
                    .last_write_time = std::chrono::system_clock::from_time_t(status.st_mtime)};
}

std::string resolve_symlink(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return path;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  return error ? path : target.native();
}

std::error_code create_directory(const std::string& path, bool is_private) {
  std::error_code error;
  if (std::filesystem::create_directory(path, error) && is_private)
    std::filesystem::permissions(path, perms::owner_all, error);
  return error;
}

std::error_code remove_file(const std::string& path) {
  std::error_code error;
  std::filesystem::remove(path, error);
  return error;
}

std::vector<std::string> list_directory(const std::string& directory) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(::opendir(directory.c_str()), ::closedir);
  if (!stream) return names;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread uses this stream.
  while (const dirent* entry = ::readdir(stream.get())) names.emplace_back(entry->d_name);
  return names;
}

std::uint64_t get_free_disk_bytes(const std::string& directory) {
  std::error_code ignored;
  return std::filesystem::space(directory, ignored).available;
}

std::unique_ptr<File> File::open(const std::string& path) {
  std::unique_ptr<File> file(new File(path));
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  file->handle_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->handle_ < 0) throw_file_error("open", path);
  return file;
}

// Returns null if `path` exists or cannot be locked; the caller then tries another name.
std::unique_ptr<File> File::create(const std::string& path, const std::string& final_path,
                                   perms mode) {
  std::unique_ptr<File> file(new File(final_path));
  std::string temporary_path = path;  // Copied first: nothing may throw after open().
  // The owner can read and write the temporary file; commit() sets the exact `mode`.
  const mode_t initial_mode = mode == perms::unknown ? 0666 : static_cast<mode_t>(mode) | 0600;
  const int descriptor =
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, initial_mode);
  if (descriptor < 0 && errno != EEXIST) throw_file_error("write", final_path);
  file->handle_ = descriptor;
  if (descriptor < 0 || !acquire_writer_lock(descriptor)) return nullptr;
  file->temporary_path_ = std::move(temporary_path);
  file->mode_ = mode;
  return file;
}

File::~File() {
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
  if (handle_ >= 0) ::close(static_cast<int>(handle_));
}

std::uint64_t File::size() const {
  struct stat status{};
  if (::fstat(static_cast<int>(handle_), &status) != 0) throw_file_error("read", final_path_);
  if (!S_ISREG(status.st_mode))
    throw_error(ErrorCode::io, "cannot read ", final_path_, ": not a regular file");
  return static_cast<std::uint64_t>(status.st_size);
}

std::size_t File::read_some(std::uint64_t offset, std::span<std::uint8_t> out) const {
  for (;;) {
    const ssize_t bytes_read =
        ::pread(static_cast<int>(handle_), out.data(), out.size(), static_cast<off_t>(offset));
    if (bytes_read >= 0) return static_cast<std::size_t>(bytes_read);
    if (errno != EINTR) throw_file_error("read", final_path_);
  }
}

void File::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  const auto descriptor = static_cast<int>(handle_);
  [[maybe_unused]] const std::uint64_t start_offset = offset;
  while (!bytes.empty()) {
    const ssize_t bytes_written =
        ::pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (bytes_written < 0 && errno == EINTR) continue;
    if (bytes_written < 0) throw_file_error("write", final_path_);
    bytes = bytes.subspan(static_cast<std::size_t>(bytes_written));
    offset += static_cast<std::uint64_t>(bytes_written);
  }
#ifdef __linux__
  // Start writeback of each completed block now, so that commit() has little left to flush.
  constexpr std::uint64_t kWritebackBytes = 8 << 20;
  if (offset / kWritebackBytes > start_offset / kWritebackBytes) {
    ::sync_file_range(descriptor,
                      static_cast<off_t>(start_offset / kWritebackBytes * kWritebackBytes),
                      kWritebackBytes, SYNC_FILE_RANGE_WRITE);
  }
#endif
}

// On NFS, the lock would block the other MPI processes that write to the file.
void File::release_writer_lock() const { ::flock(static_cast<int>(handle_), LOCK_UN); }

void File::commit() {
  const auto descriptor = static_cast<int>(handle_);
  // Without a '/', npos + 1 is 0, which gives ".".
  const std::string directory = final_path_.substr(0, final_path_.rfind('/') + 1) + ".";
  if (mode_ != perms::unknown) ::fchmod(descriptor, static_cast<mode_t>(mode_));
  if (!sync_to_disk(descriptor) || ::rename(temporary_path_.c_str(), final_path_.c_str()) != 0)
    throw_file_error("write", final_path_);
  temporary_path_.clear();
  if (const int cause = sync_directory(directory))
    throw_file_error("flush the directory of", final_path_, cause);
}

// A live writer holds an flock on its file, and the kernel releases the lock when the writer exits.
File::WriterState File::remove_if_abandoned(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return WriterState::unknown;
  const bool is_free = ::flock(descriptor, LOCK_SH | LOCK_NB) == 0;
  const bool is_held = !is_free && errno == EWOULDBLOCK;
  // Unlink while holding the lock, so that a writer that has not yet locked detects the removal.
  if (is_free) ::unlink(path.c_str());
  ::close(descriptor);
  if (is_free) return WriterState::dead;
  return is_held ? WriterState::alive : WriterState::unknown;
}

}  // namespace os
}  // namespace slidebase
