#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace slidebase {

namespace os {
class File;
}

/// Writes a file atomically, by renaming a hidden temporary file in the destination's directory.
/// Each writer has its own temporary file, and removes those left by crashed writers. File locks
/// can be local to a host, so another host's temporary file is removed only after 24 hours without
/// a write. Every method throws ErrorCode::io on failure.
class AtomicFile {
 public:
  /// With `shared`, other processes may write to get_temporary_path() after release_writer_lock().
  enum class WriterMode : std::uint8_t { exclusive, shared };

  /// If `path` exists, it must be a regular file or a symbolic link to a regular file.
  explicit AtomicFile(const std::string& path, WriterMode mode = WriterMode::exclusive);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  /// Removes the temporary file unless commit() succeeded.
  ~AtomicFile();

  /// Checks the writers that started earlier on the same destination. Removes the temporary file of
  /// each that has crashed, and returns the number that are still running.
  int reap_earlier_writers();

  const std::string& get_temporary_path() const { return temporary_path_; }
  /// After this call, only a recent modification time protects the file from removal as abandoned.
  void release_writer_lock();

  void write(std::uint64_t offset, std::span<const std::uint8_t> bytes);
  /// Flushes the temporary file to disk, renames it and flushes the directory. If only the
  /// directory flush fails, the destination has the new contents; any other failure leaves the old
  /// contents. No method may be called afterwards.
  void commit();

  /// Removes the temporary files that crashed writers left in `directory`.
  static void remove_abandoned_files(const std::string& directory);

 private:
  std::string host_tag_;  // The part of a temporary file's name that identifies this host.
  std::string directory_;
  std::string temporary_prefix_;  // Shared by all temporary files for this destination.
  std::string temporary_path_;
  std::unique_ptr<os::File> file_;
};

}  // namespace slidebase
