#pragma once

#include <filesystem>
#include <string>

#include "slidebase/error.hpp"
#include "util/string_format.hpp"

namespace slidebase {

/// Conversions between the library's UTF-8 paths and native paths, which are UTF-16 on Windows.
std::filesystem::path to_native_path(const std::string& path);
std::string to_utf8_path(const std::filesystem::path& path);

#ifdef _WIN32
/// Returns `path` as an absolute path for Win32 calls, with the extended-length prefix if it needs
/// that to exceed MAX_PATH. MinGW's std::filesystem operations reject the prefix.
std::wstring to_win32_path(const std::string& path);
#endif

/// Also returns false if the parent directory is inaccessible.
bool path_exists(const std::string& path);
/// Returns true for a regular file that this user may write. A file with no write permission bit is
/// read-only for root too.
bool is_writable_file(const std::string& path);
/// Returns true if both paths resolve to one existing file, through any symbolic or hard link.
bool is_same_file(const std::string& first_path, const std::string& second_path);

inline std::string join_path(const std::string& directory, const std::string& name) {
  return to_utf8_path(to_native_path(directory) / to_native_path(name));
}

/// Returns ErrorCode::io with the platform-independent message "cannot <action> <path>: <cause>".
inline Error make_file_error(std::string_view action, std::string_view path,
                             std::error_code cause) {
  return {ErrorCode::io,
          str_cat("cannot ", action, " ", path, ": ", cause.default_error_condition().message())};
}

}  // namespace slidebase
