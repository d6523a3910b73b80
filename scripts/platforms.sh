# shellcheck shell=bash disable=SC2154 # common.sh sets the variables.
# The parts of scripts/test that build for other platforms.

windows_target=x86_64-w64-mingw32
zig_home=$root/build/zig
if is_installed micromamba; then zig=$zig_home/bin/zig; else zig=$zig_home/ziglang/zig; fi
export ZIG_GLOBAL_CACHE_DIR=$zig_home/cache ZIG_LOCAL_CACHE_DIR=$zig_home/cache

# configure_cross_build NAME SYSTEM PROCESSOR OPTION...: configures build/NAME with $CC and $CXX.
configure_cross_build() {
  install_zstd_source
  # The other dependencies are header-only. They are copied so that the host's libc headers stay
  # off the include path.
  local headers=$root/build/headers
  if [[ ! -d $headers ]]; then
    mkdir "$headers"
    dpkg -L catch2 libcli11-dev nlohmann-json3-dev | grep -E '^/usr/(include|lib|share/cmake)/' |
      tar -c --no-recursion -T - 2>/dev/null | tar -xC "$headers"
  fi
  configure_build "build/$1" -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_SYSTEM_PROCESSOR="$3" -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O2 \
    -DCMAKE_PREFIX_PATH="$headers/usr" -DSLIDEBASE_ZSTD_SOURCE="$zstd_source" "${@:4}"
}

# run_cross_tests NAME RUNNER CATCH2_PROGRAM PYTHON_MODULE...: runs a Catch2 program of build/NAME
# through RUNNER, in parallel with the signature test and the given modules.
run_cross_tests() {
  (cd tests && SLIDEBASE_CROSS_BUILD=$root/build/$1 SLIDEBASE_RUNNER=$2 python3 -m unittest platforms.test_cross_platform "${@:4}") &
  local status=0
  $2 "build/$1/tests/$3" '~[large]' || status=$?
  wait $! && return $status
}

build_arm64() {
  install_missing aarch64-linux-gnu-g++=g++-aarch64-linux-gnu qemu-aarch64=qemu-user
  CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ configure_cross_build arm64 Linux aarch64 -DSLIDEBASE_TESTS=ON
  compile_build build/arm64 --target slidebase slidebase-gen smoke_tests
}
test_arm64() { QEMU_LD_PREFIX=/usr/aarch64-linux-gnu run_cross_tests arm64 qemu-aarch64 smoke_tests; }

build_windows() {
  install_clang_tidy
  install_missing "$windows_target-g++-posix=g++-mingw-w64-x86-64-posix" wine=wine /usr/lib/wine/wine64=wine64
  CC=$windows_target-gcc-posix CXX=$windows_target-g++-posix configure_cross_build windows Windows AMD64 -DSLIDEBASE_TESTS=ON
  compile_build build/windows --target slidebase slidebase-gen slidebase_c slidebase_c_static smoke_tests allocation_tests
}
test_windows() (
  local includes
  includes=$(dirname "$("$windows_target-g++-posix" -print-libgcc-file-name)")/include/c++
  list_sources '*/windows.cpp' |
    run_clang_tidy -std=c++20 --target=$windows_target -DNOMINMAX= -isystem "$includes"{,/$windows_target}
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  mkdir -p "$WINEPREFIX"
  trap 'wineserver --kill' EXIT
  wineserver --persistent
  wineboot --init &>/dev/null
  wine build/windows/tests/allocation_tests.exe
  run_cross_tests windows wine smoke_tests.exe platforms.test_windows
)

install_zig() {
  [[ -x $zig ]] && return
  if is_installed micromamba; then
    run_quietly micromamba create -y -p "$zig_home" -c conda-forge zig=0.13
  else
    install_python_tools
    run_quietly "$python_home/bin/python" -m pip install --target "$zig_home" 'ziglang==0.13.*'
  fi
}

# configure_zig_build NAME FLAGS SYSTEM PROCESSOR OPTION...: Zig's Clang includes libc++, musl and
# the macOS headers. Zig recompiles libc++ for each set of flags, so every call gets the same FLAGS.
# That includes LTO, which Zig would enable only for a call that both compiles and links.
configure_zig_build() {
  install_zig
  local tools=$root/build/$1/tools tool
  mkdir -p "$tools"
  for tool in "cc $2 -g0 -fPIC -fno-lto" "c++ $2 -g0 -fPIC -fno-lto" ar ranlib; do
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" "$tool" >"$tools/${tool%% *}"
  done
  chmod +x "$tools"/*
  CC=$tools/cc CXX=$tools/c++ configure_cross_build "$1" "${@:3}" -DCMAKE_AR="$tools/ar" -DCMAKE_RANLIB="$tools/ranlib"
}

build_musl() {
  configure_zig_build musl "-target $(uname -m)-linux-musl -O2" Linux "$(uname -m)" -DSLIDEBASE_TESTS=ON
  compile_build build/musl --target slidebase slidebase-gen unit_tests
}
test_musl() { run_cross_tests musl env unit_tests; }

build_macos() {
  install_clang_tidy
  configure_zig_build macos '-target aarch64-macos -fno-sanitize=all' Darwin arm64 -DCMAKE_{C,CXX}_FLAGS_RELEASE= \
    -DCMAKE_INSTALL_NAME_TOOL=true
  compile_build build/macos
}
test_macos() {
  local library
  library=$("$zig" env | sed -n 's/.*"lib_dir": "\(.*\)".*/\1/p')
  list_sources '*/macos.cpp' | run_clang_tidy -std=c++20 --target=arm64-apple-macos11 -nostdlibinc \
    -D_LIBCPP_HARDENING_MODE=2 -D_LIBCPP_HAS_NO_VENDOR_AVAILABILITY_ANNOTATIONS -D_LIBCPP_PSTL_CPU_BACKEND_SERIAL \
    -isystem "$library/libcxx/include" -isystem "$library/libc/include/any-macos-any"
}
