#include "cache/atomic_file.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <vector>

#include "table/bytes.hpp"
#include "util/errors.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

namespace fs = std::filesystem;
using WriterState = os::File::WriterState;

constexpr std::string_view kTemporarySuffix = ".slidebase-partial";
constexpr std::string_view kSharedSuffix = "-shared.slidebase-partial";
/// A shared file is unlocked while it is written, so it is abandoned only after this idle time.
constexpr std::chrono::minutes kSharedIdleTimeout(10);
/// If locks are unsupported or the file is another host's, a temporary file is considered abandoned
/// after this long without a write.
constexpr std::chrono::hours kIdleTimeout(24);

/// Truncates `name` at a UTF-8 character boundary, so that its temporary name fits in 255 bytes.
std::string truncate_name(const std::string& name) {
  std::size_t size = std::min<std::size_t>(name.size(), 180);
  while (size > 0 && (name[size] & 0xC0) == 0x80) --size;
  return name.substr(0, size);
}

std::vector<std::string> list_temporary_files(const std::string& directory,
                                              std::string_view prefix) {
  std::vector<std::string> paths;
  for (const std::string& name : os::list_directory(directory)) {
    if (name.starts_with(prefix) && name.ends_with(kTemporarySuffix))
      paths.push_back(join_path(directory, name));
  }
  return paths;
}

/// Returns the part of a temporary file's name that identifies this host.
std::string compute_host_tag() {
  const std::string identity = os::get_host_identity();
  return str_cat("-host", compute_checksum(Bytes(identity.begin(), identity.end())));
}

bool is_from_host(const std::string& path, std::string_view host_tag) {
  return path.ends_with(str_cat(host_tag, kTemporarySuffix)) ||
         path.ends_with(str_cat(host_tag, kSharedSuffix));
}

bool is_idle(const std::string& path, std::chrono::minutes timeout) {
  const std::optional<os::FileStatus> status = os::get_file_status(path);
  return status && std::chrono::system_clock::now() - status->last_write_time > timeout;
}

/// Removes the abandoned temporary files whose names start with `prefix`. The tests are
/// conservative, because a live writer whose file is removed fails to commit and loses its work.
void remove_abandoned_with_prefix(const std::string& directory, std::string_view prefix,
                                  std::string_view host_tag) {
  for (const std::string& path : list_temporary_files(directory, prefix)) {
    const bool is_expired = is_idle(path, kIdleTimeout);
    // On GPFS and some NFS and Lustre mounts, a lock that another host holds appears to be free.
    if (!is_expired && !is_from_host(path, host_tag)) continue;
    if (path.ends_with(kSharedSuffix) && !is_idle(path, kSharedIdleTimeout)) continue;
    if (os::File::remove_if_abandoned(path) == WriterState::unknown && is_expired)
      std::ignore = os::remove_file(path);  // The next write tries again.
  }
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path, WriterMode mode) : host_tag_(compute_host_tag()) {
  const std::optional<os::FileStatus> old_status = os::get_file_status(path);
  if (old_status && !old_status->is_regular_file)
    throw_error(ErrorCode::io, "cannot write ", path, ": not a regular file");
  const fs::path target = to_native_path(os::resolve_symlink(path));
  const fs::perms permissions = old_status ? old_status->permissions : fs::perms::unknown;
  directory_ = target.has_parent_path() ? to_utf8_path(target.parent_path()) : ".";
  temporary_prefix_ = str_cat(".", truncate_name(to_utf8_path(target.filename())), ".");
  remove_abandoned_with_prefix(directory_, temporary_prefix_, host_tag_);

  while (!file_) {  // create() returns null if the name is in use.
    // The timestamp orders the names by start time, for reap_earlier_writers().
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    temporary_path_ = join_path(
        directory_, str_cat(temporary_prefix_, now.count(), host_tag_,
                            mode == WriterMode::exclusive ? kTemporarySuffix : kSharedSuffix));
    file_ = os::File::create(temporary_path_, to_utf8_path(target), permissions);
  }
}

AtomicFile::~AtomicFile() = default;

int AtomicFile::reap_earlier_writers() {
  int running_count = 0;
  for (const std::string& path : list_temporary_files(directory_, temporary_prefix_)) {
    if (path >= temporary_path_) continue;
    // A shared file may be unlocked, so it counts as running. Other hosts' locks are unreliable.
    if (path.ends_with(kSharedSuffix) ||
        (is_from_host(path, host_tag_) &&
         os::File::remove_if_abandoned(path) == WriterState::alive))
      ++running_count;
  }
  return running_count;
}

void AtomicFile::release_writer_lock() { file_->release_writer_lock(); }

void AtomicFile::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  file_->write(offset, bytes);
}

void AtomicFile::commit() {
  file_->commit();
  file_.reset();
}

void AtomicFile::remove_abandoned_files(const std::string& directory) {
  remove_abandoned_with_prefix(directory, ".", compute_host_tag());
}

}  // namespace slidebase
