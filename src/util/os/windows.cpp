#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "util/errors.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"

namespace slidebase {

// std::filesystem's conversions throw for a name that is not valid Unicode, so use Win32's.
std::filesystem::path to_native_path(const std::string& path) {
  std::wstring wide(path.size(), L'\0');
  const auto size = static_cast<int>(path.size());
  wide.resize(::MultiByteToWideChar(CP_UTF8, /*dwFlags=*/0, path.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8_path(const std::filesystem::path& path) {
  const auto size = static_cast<int>(path.native().size());
  std::string text(3 * path.native().size(), '\0');  // A UTF-16 unit needs up to 3 bytes.
  text.resize(::WideCharToMultiByte(CP_UTF8, /*dwFlags=*/0, path.c_str(), size, text.data(),
                                    3 * size, nullptr, nullptr));
  return text;
}

std::wstring to_win32_path(const std::string& path) {
  constexpr std::size_t kMaxDirectoryLength = MAX_PATH - 12;  // CreateDirectoryW's limit.
  const std::filesystem::path native = to_native_path(path);
  // The \\?\ prefix disables the resolution of "/", "." and "..", so resolve the path first.
  std::wstring absolute(::GetFullPathNameW(native.c_str(), /*nBufferLength=*/0, nullptr, nullptr),
                        L'\0');
  const DWORD length = ::GetFullPathNameW(native.c_str(), static_cast<DWORD>(absolute.size()),
                                          absolute.data(), nullptr);
  if (length == 0 || length >= absolute.size()) return native.native();
  absolute.resize(length);
  if (length < kMaxDirectoryLength) return absolute;
  if (absolute.starts_with(LR"(\\?\)") || absolute.starts_with(LR"(\\.\)"))
    return LR"(\\?\)" + absolute.substr(4);
  return absolute.starts_with(LR"(\\)") ? LR"(\\?\UNC\)" + absolute.substr(2)
                                        : LR"(\\?\)" + absolute;
}

namespace {

using UniqueHandle = std::unique_ptr<void, decltype(&::CloseHandle)>;

/// Opens a file or directory to query its metadata, following links. Returns null on failure.
UniqueHandle open_metadata(const std::string& path) {
  HANDLE handle = ::CreateFileW(to_win32_path(path).c_str(), FILE_READ_ATTRIBUTES,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, ::CloseHandle};
}

/// Returns nullopt if `path` cannot be opened. A device or a pipe has only FILE_ATTRIBUTE_DEVICE.
std::optional<BY_HANDLE_FILE_INFORMATION> get_file_information(const std::string& path) {
  const UniqueHandle handle = open_metadata(path);
  if (!handle) return {};
  BY_HANDLE_FILE_INFORMATION information{};
  if (::GetFileType(handle.get()) != FILE_TYPE_DISK ||
      ::GetFileInformationByHandle(handle.get(), &information) == 0) {
    information.dwFileAttributes = FILE_ATTRIBUTE_DEVICE;
  }
  return information;
}

constexpr DWORD kNonRegularAttributes = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE;

std::uint64_t join_words(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

}  // namespace

bool path_exists(const std::string& path) { return get_file_information(path).has_value(); }

bool is_writable_file(const std::string& path) {
  const auto information = get_file_information(path);
  return information &&
         (information->dwFileAttributes & (kNonRegularAttributes | FILE_ATTRIBUTE_READONLY)) == 0;
}

bool is_same_file(const std::string& first_path, const std::string& second_path) {
  const auto first = get_file_information(first_path);
  const auto second = get_file_information(second_path);
  return first && second && (first->dwFileAttributes & FILE_ATTRIBUTE_DEVICE) == 0 &&
         first->dwVolumeSerialNumber == second->dwVolumeSerialNumber &&
         first->nFileIndexHigh == second->nFileIndexHigh &&
         first->nFileIndexLow == second->nFileIndexLow;
}

namespace os {
namespace {

constexpr std::size_t kMaxTransferBytes = 1 << 30;  // ReadFile and WriteFile take 32-bit sizes.

[[noreturn]] void throw_file_error(std::string_view action, std::string_view path,
                                   DWORD cause = ::GetLastError()) {
  throw make_file_error(action, path, {static_cast<int>(cause), std::system_category()});
}

HANDLE to_handle(std::intptr_t value) {
  return reinterpret_cast<HANDLE>(value);  // NOLINT(performance-no-int-to-ptr): was a HANDLE.
}

OVERLAPPED make_overlapped(std::uint64_t offset) {
  OVERLAPPED overlapped{};
  overlapped.Offset = static_cast<DWORD>(offset);
  overlapped.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return overlapped;
}

/// Renames the open `file` to `name`, replacing any existing file, and returns the Win32 error
/// code. Only NTFS on Windows 10 or later can replace a file that is open.
DWORD rename_replacing(HANDLE file, const std::wstring& name) {
  constexpr auto kFileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceIfExists = 1;
  constexpr DWORD kPosixSemantics = 2;
  const std::size_t name_bytes = name.size() * sizeof(wchar_t);
  // One element for the header, and one to round up the variable-length name that follows it.
  std::vector<FILE_RENAME_INFO> buffer(2 + name_bytes / sizeof(FILE_RENAME_INFO));
  buffer[0].FileNameLength = static_cast<DWORD>(name_bytes);
  std::memcpy(reinterpret_cast<char*>(buffer.data()) + offsetof(FILE_RENAME_INFO, FileName),
              name.data(), name_bytes);
  const auto try_rename = [&](FILE_INFO_BY_HANDLE_CLASS info_class, DWORD flags) {
    std::memcpy(buffer.data(), &flags, sizeof flags);  // MinGW's headers lack the Flags member.
    const auto bytes = static_cast<DWORD>(buffer.size() * sizeof buffer[0]);
    return ::SetFileInformationByHandle(file, info_class, buffer.data(), bytes) != 0;
  };
  if (try_rename(kFileRenameInfoEx, kReplaceIfExists | kPosixSemantics) ||
      try_rename(FileRenameInfo, kReplaceIfExists))
    return ERROR_SUCCESS;
  return ::GetLastError();
}

}  // namespace

// A process that spans processor groups has no affinity mask: both masks are 0.
unsigned get_usable_core_count(const std::string&) {
  DWORD_PTR process_mask = 0;
  DWORD_PTR system_mask = 0;
  ::GetProcessAffinityMask(::GetCurrentProcess(), &process_mask, &system_mask);
  if (process_mask != system_mask) return static_cast<unsigned>(std::popcount(process_mask));
  return std::max<unsigned>(::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

std::uint64_t get_usable_memory_bytes(unsigned process_count, const std::string&) {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  if (::GlobalMemoryStatusEx(&status) == 0) return UINT64_MAX;
  return std::min({status.ullAvailPhys / process_count, status.ullAvailPageFile / process_count,
                   status.ullAvailVirtual});
}

void* allocate_pages(std::size_t bytes, bool) {
  return ::VirtualAlloc(nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void release_pages(void* memory, std::size_t) { ::VirtualFree(memory, /*dwSize=*/0, MEM_RELEASE); }

std::string get_environment_variable(const char* name) {
  const std::filesystem::path wide_name = to_native_path(name);
  const DWORD capacity = ::GetEnvironmentVariableW(wide_name.c_str(), nullptr, /*nSize=*/0);
  std::wstring value(capacity, L'\0');
  value.resize(::GetEnvironmentVariableW(wide_name.c_str(), value.data(), capacity));
  return to_utf8_path(value);
}

std::string get_cache_directory() { return get_environment_variable("LOCALAPPDATA"); }

std::string get_host_identity() {
  std::array<wchar_t, 256> name{};
  auto capacity = static_cast<DWORD>(name.size());
  ::GetComputerNameExW(ComputerNamePhysicalDnsHostname, name.data(), &capacity);
  return to_utf8_path(name.data());
}

std::optional<FileStatus> get_file_status(const std::string& path) {
  constexpr std::uint64_t kTicksPerSecond = 10'000'000;
  constexpr std::int64_t kSecondsFrom1601To1970 = 11'644'473'600;
  const auto information = get_file_information(path);
  if (!information) return {};
  const FILETIME time = information->ftLastWriteTime;
  const auto seconds = static_cast<std::int64_t>(
      join_words(time.dwHighDateTime, time.dwLowDateTime) / kTicksPerSecond);
  return FileStatus{.is_regular_file = (information->dwFileAttributes & kNonRegularAttributes) == 0,
                    .is_directory = (information->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0,
                    .size = join_words(information->nFileSizeHigh, information->nFileSizeLow),
                    .last_write_time = std::chrono::system_clock::from_time_t(
                        std::max<std::int64_t>(seconds - kSecondsFrom1601To1970, 0))};
}

std::string resolve_symlink(const std::string& path) {
  constexpr DWORD kMaxPathLength = 32'768;
  const DWORD attributes = ::GetFileAttributesW(to_win32_path(path).c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
    return path;
  const UniqueHandle handle = open_metadata(path);
  if (!handle) return path;
  std::wstring target(kMaxPathLength, L'\0');
  target.resize(
      ::GetFinalPathNameByHandleW(handle.get(), target.data(), kMaxPathLength, /*dwFlags=*/0));
  return target.empty() ? path : to_utf8_path(target);
}

// The new directory inherits its parent's permissions.
std::error_code create_directory(const std::string& path, bool) {
  const std::wstring native = to_win32_path(path);
  if (::CreateDirectoryW(native.c_str(), nullptr) != 0) return {};
  const std::error_code error(static_cast<int>(::GetLastError()), std::system_category());
  return get_file_status(path).value_or(FileStatus{}).is_directory ? std::error_code() : error;
}

std::error_code remove_file(const std::string& path) {
  const std::wstring native = to_win32_path(path);
  // DeleteFileW refuses a read-only file.
  if (!is_writable_file(path)) ::SetFileAttributesW(native.c_str(), FILE_ATTRIBUTE_NORMAL);
  if (::DeleteFileW(native.c_str()) != 0) return {};
  const DWORD error = ::GetLastError();
  if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) return {};
  return {static_cast<int>(error), std::system_category()};
}

std::vector<std::string> list_directory(const std::string& directory) {
  std::vector<std::string> names;
  if (directory.empty()) return names;  // The pattern "*" would list the current directory.
  WIN32_FIND_DATAW entry;
  HANDLE first = ::FindFirstFileW(to_win32_path(join_path(directory, "*")).c_str(), &entry);
  if (first == INVALID_HANDLE_VALUE) return names;
  const std::unique_ptr<void, decltype(&::FindClose)> listing(first, ::FindClose);
  do {
    names.push_back(to_utf8_path(entry.cFileName));
  } while (::FindNextFileW(listing.get(), &entry) != 0);
  return names;
}

std::uint64_t get_free_disk_bytes(const std::string& directory) {
  ULARGE_INTEGER bytes{};
  // GetDiskFreeSpaceExW requires a trailing separator on a UNC path.
  const std::wstring native = to_win32_path(join_path(directory, ""));
  return ::GetDiskFreeSpaceExW(native.c_str(), &bytes, nullptr, nullptr) != 0 ? bytes.QuadPart
                                                                              : UINT64_MAX;
}

std::unique_ptr<File> File::open(const std::string& path) {
  std::unique_ptr<File> file(new File(path));
  const std::wstring native = to_win32_path(path);
  file->handle_ = reinterpret_cast<std::intptr_t>(::CreateFileW(
      native.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
      OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (file->handle_ == -1) throw_file_error("open", path);
  return file;
}

// The new file inherits its directory's permissions.
std::unique_ptr<File> File::create(const std::string& path, const std::string& final_path,
                                   std::filesystem::perms) {
  std::unique_ptr<File> file(new File(final_path));
  file->temporary_path_ = path;
  const std::wstring native = to_win32_path(path);
  file->handle_ = reinterpret_cast<std::intptr_t>(
      ::CreateFileW(native.c_str(), GENERIC_WRITE | DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                    nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
  if (file->handle_ != -1) return file;
  if (::GetLastError() != ERROR_FILE_EXISTS) throw_file_error("write", final_path);
  return nullptr;
}

File::~File() {
  if (handle_ == -1) return;
  FILE_DISPOSITION_INFO disposition{/*DeleteFile=*/TRUE};
  if (!temporary_path_.empty())
    ::SetFileInformationByHandle(to_handle(handle_), FileDispositionInfo, &disposition,
                                 sizeof disposition);
  ::CloseHandle(to_handle(handle_));
}

std::uint64_t File::size() const {
  if (::GetFileType(to_handle(handle_)) != FILE_TYPE_DISK)
    throw_error(ErrorCode::io, "cannot read ", final_path_, ": not a regular file");
  LARGE_INTEGER size{};
  if (::GetFileSizeEx(to_handle(handle_), &size) == 0) throw_file_error("read", final_path_);
  return static_cast<std::uint64_t>(size.QuadPart);
}

std::size_t File::read_some(std::uint64_t offset, std::span<std::uint8_t> out) const {
  OVERLAPPED overlapped = make_overlapped(offset);
  const auto requested_bytes = static_cast<DWORD>(std::min(out.size(), kMaxTransferBytes));
  DWORD bytes_read = 0;
  if (::ReadFile(to_handle(handle_), out.data(), requested_bytes, &bytes_read, &overlapped) == 0 &&
      ::GetLastError() != ERROR_HANDLE_EOF) {
    throw_file_error("read", final_path_);
  }
  return bytes_read;
}

void File::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    OVERLAPPED overlapped = make_overlapped(offset);
    const auto requested_bytes = static_cast<DWORD>(std::min(bytes.size(), kMaxTransferBytes));
    DWORD bytes_written = 0;
    if (::WriteFile(to_handle(handle_), bytes.data(), requested_bytes, &bytes_written,
                    &overlapped) == 0)
      throw_file_error("write", final_path_);
    bytes = bytes.subspan(bytes_written);
    offset += bytes_written;
  }
}

// Nothing to release: the lock is the share mode from create(), which blocks only deletion and
// renaming, not other writers.
void File::release_writer_lock() const {}

void File::commit() {
  // A virus scanner or another writer may briefly hold the destination open, so retry.
  constexpr int kMaxRetries = 100;
  constexpr DWORD kRetryDelayMs = 10;
  HANDLE file = to_handle(handle_);
  const std::wstring name = to_win32_path(final_path_);
  if (::FlushFileBuffers(file) == 0) throw_file_error("write", final_path_);
  for (int retry = 0; const DWORD cause = rename_replacing(file, name); ++retry) {
    const bool is_in_use = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION;
    if (!is_in_use) throw_file_error("write", final_path_, cause);
    if (retry == kMaxRetries)
      throw_error(ErrorCode::io, "cannot write ", final_path_,
                  ": the file is read-only, or open in a program");
    ::Sleep(kRetryDelayMs);
  }
  temporary_path_.clear();
  if (::FlushFileBuffers(file) == 0) throw_file_error("flush", final_path_);
}

// A live writer has the file open without FILE_SHARE_DELETE, so deletion fails.
File::WriterState File::remove_if_abandoned(const std::string& path) {
  const std::wstring native = to_win32_path(path);
  if (::DeleteFileW(native.c_str()) != 0) return WriterState::dead;
  return ::GetLastError() == ERROR_SHARING_VIOLATION ? WriterState::alive : WriterState::unknown;
}

}  // namespace os
}  // namespace slidebase
