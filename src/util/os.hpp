#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <vector>

/// The operating system interface, with one implementation per platform in util/os/. Paths and
/// other strings are UTF-8.
namespace slidebase::os {

/// Returns the number of cores available to this process, given its affinity and container limits.
/// `root_directory` is prepended to Linux's /proc and /sys, so that tests can supply the files.
unsigned get_usable_core_count(const std::string& root_directory = {});
/// Returns the bytes that this process can still allocate. Host and container memory is divided by
/// `process_count`; per-process limits are not.
std::uint64_t get_usable_memory_bytes(unsigned process_count = 1,
                                      const std::string& root_directory = {});

/// Returns zero-initialized memory, or null on failure. See PageBuffer::Density for `is_sparse`.
void* allocate_pages(std::size_t bytes, bool is_sparse);
void release_pages(void* memory, std::size_t bytes);

/// Returns an empty string if the variable is unset.
std::string get_environment_variable(const char* name);
/// Returns the user's cache directory, or an empty string if there is none.
std::string get_cache_directory();

/// Returns text that differs between hosts whose file locks may be invisible to each other.
std::string get_host_identity();

// Replacements for std::filesystem operations, which MinGW limits to paths of 260 characters.
struct FileStatus {
  bool is_regular_file = false;
  bool is_directory = false;
  std::uint64_t size = 0;
  std::filesystem::perms permissions = std::filesystem::perms::unknown;
  std::chrono::system_clock::time_point last_write_time = {};
};
/// Follows symbolic links. Returns nullopt if `path` does not exist or is inaccessible.
std::optional<FileStatus> get_file_status(const std::string& path);
/// Returns the target of `path` if it is a symbolic link to an existing file, and otherwise `path`.
std::string resolve_symlink(const std::string& path);
/// Succeeds if the directory exists, leaving its permissions unchanged.
std::error_code create_directory(const std::string& path, bool is_private);
/// Succeeds if the file does not exist.
std::error_code remove_file(const std::string& path);

// libstdc++'s equivalents of the next two functions abort if memory is exhausted.
/// Returns the entry names, including any "." and "..", or none if `directory` is unreadable.
std::vector<std::string> list_directory(const std::string& directory);
/// Returns the disk space available to this user in `directory`, or UINT64_MAX if unknown.
std::uint64_t get_free_disk_bytes(const std::string& directory);

/// An open file. Methods throw ErrorCode::io. Concurrent reads and writes are thread-safe.
class File {
 public:
  /// Opens `path` for reading. Does not block on a FIFO, and lets other processes replace the file.
  static std::unique_ptr<File> open(const std::string& path);
  /// Creates the temporary file `path`, which commit() renames to `final_path`, and holds a writer
  /// lock until the file is closed. Returns null if `path` is already in use. A `mode` of
  /// perms::unknown selects the default permissions.
  static std::unique_ptr<File> create(const std::string& path, const std::string& final_path,
                                      std::filesystem::perms mode);

  File(const File&) = delete;
  File& operator=(const File&) = delete;
  /// Removes a created file unless it was committed.
  ~File();

  /// Throws unless the file is a regular file.
  std::uint64_t size() const;
  /// Returns the number of bytes read, which is 0 only at the end of the file.
  std::size_t read_some(std::uint64_t offset, std::span<std::uint8_t> out) const;
  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;
  /// Unlocks a created file, because on NFS the lock would block other writers.
  void release_writer_lock() const;
  /// Sets the mode of a created file, flushes it to disk and atomically renames it.
  void commit();

  enum class WriterState : std::uint8_t { alive, dead, unknown };
  /// Removes the temporary file `path` if no writer holds its lock, and returns the writer's state.
  /// A writer on another host may wrongly appear dead.
  static WriterState remove_if_abandoned(const std::string& path);

 private:
  explicit File(std::string path) : final_path_(std::move(path)) {}

  std::string final_path_;
  std::string temporary_path_;  // Empty unless the file is created and not yet committed.
  std::filesystem::perms mode_ = std::filesystem::perms::unknown;
  std::intptr_t handle_ = -1;  // A file descriptor or a Win32 HANDLE; -1 if not open.
};

}  // namespace slidebase::os
