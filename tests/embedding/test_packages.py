"""Tests each way to install or embed slidebase, from a directory outside the checkout."""

import itertools
import sys
from pathlib import Path

from support.docs import PageTest
from support.programs import BUILD, ROOT, SHIPPED_TABLE, solve_every_board

from .assertions import assert_long_lists_equal

TEST_DIRECTORY = Path(__file__).parent
STRICT_C = "cc -std=c99 -O2 -Wall -Wextra -Wpedantic -Werror"
SOLUTION = "uulddrruuldldrruuldldrruullddrr\n"


class PackagingTest(PageTest):
    def install_and_relocate(self):
        """Moves the installed tree, to check that nothing depends on the install prefix."""
        self.run_command(f"cmake --install {BUILD} --prefix elsewhere && mv elsewhere prefix")
        prefix = self.directory / "prefix"
        library_directory = next(prefix.rglob("libslidebase.so")).parent
        self.env |= {
            "CMAKE_PREFIX_PATH": prefix,
            "PKG_CONFIG_PATH": library_directory / "pkgconfig",
        }

    def assert_solves_every_board(self, command):
        boards, solutions = solve_every_board()
        output = self.run_command(command, "\n".join(boards) + "\n").stdout
        assert_long_lists_equal(self, output.splitlines(), solutions)

    def test_examples_in_docs_embedding_print_their_documented_output(self):
        self.install_and_relocate()
        self.env["PATH"] = f"{Path(sys.executable).parent}:{self.env['PATH']}"
        self.run_page("docs/embedding.md")

    def test_shared_and_static_c_libraries_solve_every_3x3_board(self):
        self.install_and_relocate()
        for flags in (
            "$(pkg-config --cflags --libs slidebase)",
            "-static $(pkg-config --static --cflags --libs slidebase)",
        ):
            self.run_command(f"{STRICT_C} {TEST_DIRECTORY}/answer_lines.c {flags} -o answer")
            self.assert_solves_every_board(f"./answer {SHIPPED_TABLE}")

    def write_c_project(self, import_command):
        (self.directory / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            project(app C)
            {import_command}
            add_executable(app {TEST_DIRECTORY}/ask.c)
            target_link_libraries(app PRIVATE slidebase::c_static)""")

    def assert_solves_one_board(self, app):
        self.assertIn('"moves":"lluurddr"', self.run_command(f"{app} solve 413726580 -").stdout)

    def test_static_library_links_in_a_c_only_project(self):
        self.install_and_relocate()
        self.write_c_project("find_package(slidebase REQUIRED)")
        self.run_command("cmake -B out -G Ninja && ninja -C out")
        self.assert_solves_one_board("out/app")

    def test_add_subdirectory_works_in_an_emscripten_project(self):
        self.write_c_project(f"add_subdirectory({ROOT} slidebase EXCLUDE_FROM_ALL)")
        self.env["NODE_PATH"] = "/usr/share/nodejs"
        self.run_command(
            "emcmake cmake -B out -G Ninja -DSLIDEBASE_ZSTD_SOURCE=$SLIDEBASE_ZSTD_SOURCE"
            " -DCMAKE_EXE_LINKER_FLAGS='-sSINGLE_FILE -sALLOW_MEMORY_GROWTH' && ninja -C out"
        )
        self.assert_solves_one_board("node out/app.js")

    def test_pkg_config_supports_absolute_install_directories(self):
        self.run_command(
            f"cmake -S {ROOT} -B out -DCMAKE_INSTALL_PREFIX=/a -DCMAKE_INSTALL_LIBDIR=/b/lib"
        )
        flags = self.run_command("pkg-config --cflags --libs-only-L out/slidebase.pc").stdout
        self.assertEqual(flags.split(), ["-I/a/include", "-L/b/lib"])

    def test_scripts_install_with_homebrew_if_apt_is_missing(self):
        self.run_command("mkdir tools && ln -s $(command -v dirname getconf) tools")
        (self.directory / "tools/brew").write_text('#!/bin/sh\necho "$@" >> calls; echo /nowhere')
        (self.directory / "tools/brew").chmod(0o755)
        script = f"PATH=$PWD/tools; source {ROOT}/scripts/common.sh; install_missing"
        self.run_command(f"{script} ninja=ninja-build absent.h=libzstd-dev dirname=coreutils")
        self.assertIn("strace", self.run_command(f"{script} strace=strace", status=1).stderr)
        self.assertEqual((self.directory / "calls").read_text().count("install"), 1)
        self.assertIn("install ninja zstd\n", (self.directory / "calls").read_text())

    def assert_notices(self, notice_directory, *names):
        notices = {path.stem: path.read_text() for path in notice_directory.glob("*.txt")}
        self.assertEqual(set(notices), {"xxhash", "zstd", *names})
        for text in notices.values():
            self.assertIn("copyright", text.lower())

    def test_npm_package_contains_license_notices(self):
        self.run_command(f"tar -xf {ROOT}/build/js/*.tgz")
        self.assert_notices(self.directory / "package/licences", "emscripten")

    def test_python_example_reader_solves_every_3x3_board(self):
        self.run_command(f"zstd -d {SHIPPED_TABLE} -o moves.bin")
        self.assert_solves_every_board(f"{sys.executable} {ROOT}/examples/reader.py moves.bin")

    def test_c_example_reader_solves_every_3x3_and_2x4_board(self):
        build_command = f"{STRICT_C} -ffreestanding -nostdinc -I. -c {ROOT}/examples/reader.c && cc {TEST_DIRECTORY}/reader_main.c reader.o -o reader"
        self.run_command(f"slidebase export -o table.h && {build_command}")
        self.assert_solves_every_board("./reader")

        wide_options = "--size 2x4 --goal 31046527"
        boards = "".join("".join(tiles) + "\n" for tiles in itertools.permutations("01234567"))
        self.run_command(f"slidebase export {wide_options} --force -o table.h && {build_command}")
        assert_long_lists_equal(
            self,
            self.run_command("./reader", boards).stdout.split("\n"),
            self.run_command(f"slidebase {wide_options}", boards).stdout.split("\n"),
        )

    def test_deb_and_tarball_contain_programs_tables_man_pages_completions_and_notices(self):
        self.run_command(
            f"cpack --config {BUILD}/CPackConfig.cmake && dpkg-deb -x *.deb deb && tar -xf *.tar.gz"
        )
        del self.env["SLIDEBASE_DIR"]
        self.env["XDG_CACHE_HOME"] = self.directory / "cache"
        for prefix in (self.directory / "deb/usr", next(self.directory.glob("slidebase-*-Linux"))):
            self.assertEqual(self.run_command(f"{prefix}/bin/slidebase 867254301").stdout, SOLUTION)
            self.assertTrue((prefix / "share/man/man1/slidebase-gen.1").exists())
            for script in (
                "bash-completion/completions/slidebase-gen",
                "zsh/site-functions/_slidebase",
                "fish/vendor_completions.d/slidebase.fish",
            ):
                self.assertIn("encoding", (prefix / "share" / script).read_text())
            self.assert_notices(
                prefix / "share/doc/slidebase/licences", "cli11", "glibc", "nlohmann-json"
            )
        self.assertNotIn("cache", self.list_files())

    def make_repository(self):
        """Commits the working tree, with uncommitted files, to a new repository. Returns its URL."""
        self.run_command(
            f"mkdir repo && git -C {ROOT} ls-files -coz --exclude-standard |"
            f" tar -C {ROOT} --null --ignore-failed-read -T - -c | tar -xC repo && cd repo && git init -qb main &&"
            " git add . && git -c user.name=test -c user.email=test@localhost commit -qm test"
        )
        return (self.directory / "repo").as_uri()

    def test_fetch_content_under_scikit_build_needs_no_cli_or_test_dependencies(self):
        (self.directory / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            project(app CXX)
            include(FetchContent)
            FetchContent_Declare(slidebase GIT_REPOSITORY {self.make_repository()} GIT_TAG main)
            FetchContent_MakeAvailable(slidebase)
            add_executable(app app.cpp)
            target_link_libraries(app slidebase::table slidebase::text)
            enable_language(C)
            add_executable(c_app {TEST_DIRECTORY}/ask.c)
            target_link_libraries(c_app PRIVATE slidebase::c_static)""")
        (self.directory / "app.cpp").write_text(f"""
            #include <iostream>
            #include <slidebase/table.hpp>
            #include <slidebase/text.hpp>
            int main() {{
              const auto table = slidebase::Table::open("{SHIPPED_TABLE}");
              for (std::string line; std::getline(std::cin, line);) {{
                const auto moves = table.solve(slidebase::parse_board(line));
                std::cout << (moves ? moves->str() : "unsolvable") << '\\n';
              }}
            }}""")
        disable_flags = " ".join(
            f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
            for name in ("CLI11", "Catch2", "nlohmann_json")
        )
        self.run_command(f"cmake -B out -G Ninja -DSKBUILD=2 {disable_flags} && ninja -C out app")
        self.assert_solves_every_board("out/app")
        self.assertEqual(list(self.directory.rglob("libslidebase_generate.a")), [])
        self.run_command("ninja -C out c_app")
        self.assert_solves_one_board("out/c_app")

    def test_pip_installs_from_a_git_url(self):
        self.run_command(
            f"{sys.executable} -m pip install --no-build-isolation --target site"
            f" -C cmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0 git+{self.make_repository()}"
        )
        program = "import slidebase; assert 'site/' in slidebase.__file__; print(slidebase.solve('867254301'))"
        self.assertEqual(
            self.run_command(f'PYTHONPATH=site {sys.executable} -c "{program}"').stdout, SOLUTION
        )
        notices = next(self.directory.glob("site/*.dist-info/licenses"))
        self.assert_notices(notices, "nanobind", "robin-map")
