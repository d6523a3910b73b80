"""Tests the Python API of the installed wheel."""

import inspect
import json
import multiprocessing
import os
import pickle
import pydoc
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from support.package import slidebase
from support.programs import SHIPPED_TABLE, ProgramTest, solve_every_board

from .assertions import assert_long_lists_equal

DEEPEST_4X4 = "0C9DFBAE37254861"
HARDEST_3X3 = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]


def query_distances(table):
    return table.distance(HARDEST_3X3), slidebase.distance("4 1 2/5 0 3")


class PythonApiTest(ProgramTest):
    def test_python_matches_the_cli_on_every_3x3_board(self):
        boards, solutions = solve_every_board()
        tiles = np.frombuffer("".join(boards).encode(), np.uint8).reshape(-1, 9) - ord("0")
        single_solutions = [slidebase.solve(board) for board in boards]
        expected = [None if moves == "unsolvable" else moves for moves in solutions]
        assert_long_lists_equal(self, single_solutions, expected)
        assert_long_lists_equal(self, slidebase.solutions(tiles).astype(str).tolist(), solutions)
        lengths = [-1 if moves is None else len(moves) for moves in single_solutions]
        distances = slidebase.distances(tiles.astype(np.int64).reshape(-1, 3, 3))
        assert_long_lists_equal(self, distances.tolist(), lengths)

    def test_a_board_may_be_text_bytes_a_sequence_an_array_or_a_pandas_object(self):
        array = np.array(HARDEST_3X3)
        for board in (
            HARDEST_3X3,
            tuple(array.flat),
            array,
            array.ravel() * 1.0,
            list(array),
            [*"8672543x1"],
            867254301,
            b"867254301",
            bytes(tuple(array.flat)),
            pd.Series(array.ravel()),
            pd.DataFrame(array),
        ):
            self.assertEqual(slidebase.distance(board), 31, repr(board))
        self.assertEqual(slidebase.distances(np.where(array, array, -1)[None]).tolist(), [31])
        self.assertEqual(slidebase.distances(array.T[None].swapaxes(1, 2)).tolist(), [31])
        self.assertEqual(slidebase.solutions(np.empty((0, 9), int)).shape, (0,))

    def test_cli_options_are_accepted_as_keywords(self):
        self.assertEqual(
            slidebase.solve("412503", size=(2, 3), notation="words", direction="tile"),
            "right down left left up",
        )
        self.assertEqual(
            slidebase.distance("283104765", goal="snail", method="astar", heuristic="manhattan"), 4
        )
        self.assertEqual(slidebase.solve_all("243156780", order="ldru"), ["luuldrdr", "ululdrrd"])
        self.assertEqual(slidebase.count(HARDEST_3X3, table=SHIPPED_TABLE), 40)
        self.assertEqual(slidebase.hint("123456708"), (1, ["r"], {"u": 2, "l": 2, "r": 0}))
        word_solutions = slidebase.solutions([HARDEST_3X3], notation="words")
        self.assertEqual(word_solutions[0].decode(), slidebase.solve(HARDEST_3X3, notation="words"))

    def test_check_returns_a_grade_whose_truth_value_is_passed(self):
        self.assertTrue(slidebase.check("123456078", ["right", "right"]))
        self.assertTrue(slidebase.check("123456870", None))
        grade = slidebase.check("123456078", [4, 4, 7, 8])
        self.assertEqual((bool(grade), grade.verdict, grade.first_wasted), (False, "longer", 1))

    def test_a_batch_may_be_an_iterable_an_array_or_a_pandas_object(self):
        boards = ["867254301", "1 2 3/4 5 6/7 0 8"]
        cells = [[8, 6, 7, 2, 5, 4, 3, 0, 1], [1, 2, 3, 4, 5, 6, 7, 0, 8]]
        for batch in (
            boards,
            iter(boards),
            np.array(boards, "S"),
            pd.Series(boards, index=[7, 3]),
            pd.Series(cells),
            pd.DataFrame(cells),
            [[tile or 9 for tile in board] for board in cells],
            np.array(cells) - 1,
            pd.DataFrame({"Name": ["a", "b"], "Puzzle": boards}),
            pd.DataFrame(cells, columns=[f"cell{i}" for i in range(9)]).assign(id=[5, 6]),
        ):
            self.assertEqual(slidebase.distances(batch).tolist(), [31, 1], repr(batch))
        self.assertEqual(slidebase.distances([[1, 2, 0, 3], HARDEST_3X3]).tolist(), [1, 31])
        self.assertRaises(ValueError, slidebase.distances, "867254301")

    def test_a_batch_accepts_one_goal_per_board(self):
        boards, goals = ["283104765", "123456708", "123456708"], ["snail", None, "123456708"]
        self.assertEqual(slidebase.distances(boards, goals=goals).tolist(), [4, 1, 0])
        self.assertEqual(slidebase.distance("123456708"), 1)
        self.assertRaisesRegex(ValueError, "goal= one", slidebase.distances, boards, goals="snail")
        float_frame = pd.DataFrame({"board": ["123456708", "123456780"], "moves": [8, None]})
        self.assertEqual(
            [grade.verdict for grade in slidebase.grades(float_frame)], ["optimal", "error"]
        )
        frame = pd.DataFrame({"board": boards, "target": goals, "moves": ["uldr", "l", ""]})
        self.assertEqual([hint.best for hint in slidebase.hints(frame)], [["u"], ["r"], []])
        self.assertEqual(list(map(bool, slidebase.grades(frame))), [True, False, True])
        self.assertRaisesRegex(
            ValueError, "expected 3 goals.* found 2", slidebase.hints, boards, goals=goals[1:]
        )

    def test_scrambles_and_solutions_are_accepted_as_inputs(self):
        boards = slidebase.scramble(5, seed=1) + slidebase.scramble(unsolvable=True)
        for grade in slidebase.grades(boards, slidebase.solutions(boards)):
            self.assertTrue(grade)
        attempts = [slidebase.solve(board) or "unsolvable" for board in boards]
        for grade in slidebase.grades(boards, attempts):
            self.assertTrue(grade)
        (large_board,) = array = slidebase.scramble_array(size=17, seed=1)
        route = slidebase.solve(large_board, quick=True, effort=1)
        self.assertEqual(slidebase.solutions(array, quick=True, effort=1)[0].decode(), route)
        self.assertEqual(slidebase.check(large_board, route, any_length=True).verdict, "solved")
        self.assertEqual(slidebase.distance(slidebase.apply(large_board, route)), 0)

    def test_a_timeout_in_a_batch_affects_only_its_own_entry(self):
        boards = [[int(tile, 16) for tile in board] for board in (DEEPEST_4X4, "123456789ABCD0EF")]
        timeout_options = {"heuristic": "manhattan", "timeout": 0.01}
        for batch in (boards, [str(board) for board in boards]):
            with self.assertWarns(RuntimeWarning):
                unknown, known = slidebase.distances(batch, **timeout_options)
            self.assertGreater(unknown, -80)
            self.assertLessEqual(unknown, -58)
            self.assertEqual(known, 2)
            self.assertRegex(
                b" ".join(slidebase.solutions(batch, **timeout_options)),
                rb"^unknown: at least \d\d rr$",
            )
        unknown, known = slidebase.hints(boards, **timeout_options)
        self.assertGreaterEqual(unknown.lower_bound, 58)
        self.assertLess(unknown.lower_bound, 80)
        self.assertGreaterEqual(unknown.upper_bound, 80)
        self.assertEqual(known.best, ["r"])

    def test_distances_never_marks_a_solvable_board_as_unsolvable(self):
        boards = [[*range(1, 120), 0, 120], [*range(1, 121), 0]]
        self.assertEqual(slidebase.distances(boards, metric="multi").tolist(), [1, 0])

    def test_a_timed_out_hint_has_the_same_fields_and_a_missing_distance(self):
        for boards in ([DEEPEST_4X4, "123456708"], ["123456708", DEEPEST_4X4]):
            hints = slidebase.hints(boards, heuristic="manhattan", timeout=0.01)
            frame = pd.DataFrame(hints, index=boards)
            self.assertEqual(list(frame.columns), ["distance", "best", "after"])
            self.assertEqual(frame.loc[DEEPEST_4X4].isna().tolist(), [True] * 3)
            self.assertEqual(frame.loc["123456708", "distance"], 1)
            self.assertIsInstance(hints[boards.index(DEEPEST_4X4)], slidebase.Unknown)

    def test_an_unparsable_attempt_is_an_error_for_its_row_only(self):
        for unparsable in ("no idea", b"unknown: at least 57", b"\xff", "\ud800", 1.5, object()):
            attempts = ["rr", unparsable, "r"]
            frame = pd.DataFrame({"board": "123456078", "moves": pd.Series(attempts, dtype=object)})
            for grades in (slidebase.grades(["123456078"] * 3, attempts), slidebase.grades(frame)):
                verdicts = [(grade.verdict, grade.passed) for grade in grades]
                expected = [("optimal", True), ("error", False), ("unfinished", False)]
                self.assertEqual(verdicts, expected, repr(unparsable))

    def test_grades_accepts_numpy_values_in_lists_and_dataframes(self):
        boards = ["123456078", "123456780", "123456870"]
        frame = pd.DataFrame({"board": boards, "moves": slidebase.solutions(boards)})
        verdicts = [grade.verdict for grade in slidebase.grades(frame)]
        self.assertEqual(verdicts, ["optimal", "optimal", "unsolvable"])
        for array in (np.array([7, 8]), np.array([7.0, 8.0]), np.array(["r", "r"])):
            for attempt in (array, list(array), tuple(array)):
                frame = pd.DataFrame({"board": boards[:1], "moves": [attempt]})
                grades = slidebase.grades(boards[:1], [attempt]) + slidebase.grades(frame)
                grades.append(slidebase.check(boards[0], attempt))
                self.assertEqual([grade.verdict for grade in grades], ["optimal"] * 3, attempt)

    def test_a_missing_attempt_never_passes(self):
        boards = ["123456078", "123456780", "123456870"]
        for missing in (None, float("nan"), np.float32("nan"), pd.NA):
            attempts = [missing] * 3
            for grades in (
                slidebase.grades(boards, attempts),
                slidebase.grades(boards, pd.Series(attempts)),
                slidebase.grades(pd.DataFrame({"board": boards, "moves": attempts})),
            ):
                verdicts = [(grade.verdict, grade.passed) for grade in grades]
                expected = [("unfinished", False), ("error", False), ("error", False)]
                self.assertEqual(verdicts, expected, missing)
                self.assertIn('write "unsolvable"', grades[2].text)
            self.assertEqual(slidebase.distances(boards[:1], goals=[missing]).tolist(), [2])

    def test_solutions_from_a_table_may_be_longer_than_250_letters(self):
        table = slidebase.Table.generate("2x32", goal="1 2" + " ?" * 30 + "/" + "? " * 31 + "0")
        [solution] = table.solutions(table.scramble_array(depth="max"))
        self.assertGreater(table.radius, 250)
        self.assertEqual(len(solution), table.radius)

    def test_the_notation_tiles_is_refused_for_duplicate_tiles(self):
        options = {"goal": "1 1/2 0", "notation": "tiles"}
        for function in (slidebase.solve, slidebase.hint, slidebase.solve_all, slidebase.draw):
            self.assertRaisesRegex(ValueError, "letters", function, "1 1/0 2", **options)
        self.assertRaisesRegex(
            ValueError, "letters", slidebase.solutions, [[1, 1, 0, 2]], **options
        )

    def test_save_replaces_only_a_slidebase_picture_unless_forced(self):
        path, link = self.directory / "notes.svg", self.directory / "link"
        first, second = slidebase.draw("1230"), slidebase.draw("1203")
        path.write_text("notes")
        self.assertRaisesRegex(OSError, "force=", first.save, path)
        self.assertEqual(path.read_text(), "notes")
        first.save(path, force=True)
        os.link(path, link)  # An atomic replacement never writes to the old inode.
        second.save(path)
        self.assertEqual((link.read_text(), path.read_text()), (first + "\n", second + "\n"))
        self.assertEqual(self.list_files(), ["link", "notes.svg"])
        path.chmod(0o444)
        self.assertRaisesRegex(OSError, "writable", first.save, path)

    def test_a_table_never_reads_a_different_file_at_its_path(self):
        path = self.directory / "t"
        table = slidebase.Table.generate(path=path)
        pickled = pickle.dumps(table)
        self.assertEqual(table.distance(HARDEST_3X3, memory="64M"), 31)
        early_copy = pickle.loads(pickled)
        slidebase.Table.generate(metric="multi", path=self.directory / "other")
        os.replace(self.directory / "other", path)
        self.assertEqual((table.distance(HARDEST_3X3), early_copy.distance(HARDEST_3X3)), (31, 31))
        self.assertRaises(slidebase.TableError, table.distance, HARDEST_3X3, memory="64M")
        self.assertRaises(slidebase.TableError, pickle.loads(pickled).distance, HARDEST_3X3)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            result = pool.map_async(table.distance, [HARDEST_3X3])
            self.assertRaises(slidebase.TableError, result.get, timeout=120)

    def test_generate_replaces_a_different_table_only_with_force(self):
        path = self.directory / "t"
        slidebase.Table.generate("2x3", path=path)
        self.assertRaisesRegex(OSError, "force=", slidebase.Table.generate, "2x2", path=path)
        self.assertEqual(slidebase.Table.open(path).size, "2x3")
        slidebase.Table.generate("2x2", path=path, force=True)
        self.assertEqual(slidebase.Table.open(path).size, "2x2")

    def test_every_public_function_and_result_pickles(self):
        for name in set(slidebase.__all__) - {"__version__"}:
            value = getattr(slidebase, name)
            self.assertIs(pickle.loads(pickle.dumps(value)), value, name)
        for result in (
            slidebase.solve(HARDEST_3X3, quick=True),
            slidebase.hint(HARDEST_3X3),
            slidebase.Unknown(58, 90),
            slidebase.check("123456078", "rr", steps=True),
            slidebase.draw(HARDEST_3X3),
            slidebase.compare(n=1, depth=2)[0],
        ):
            copy = pickle.loads(pickle.dumps(result))
            self.assertEqual((type(copy), copy), (type(result), result))
            self.assertEqual(getattr(copy, "__dict__", None), getattr(result, "__dict__", None))
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            self.assertEqual(pool.map(slidebase.solve, ["123456078"]), ["rr"])

    def test_every_public_name_has_a_docstring(self):
        for name in set(slidebase.__all__) - {"__version__"}:
            self.assertRegex(getattr(slidebase, name).__doc__, r"\w \w.*\.", name)

    def test_help_shows_the_signature_and_docstring_of_every_table_method(self):
        table = slidebase.Table.open(SHIPPED_TABLE)
        names = [name for name in slidebase.__all__ if name.islower() and name in vars(type(table))]
        self.assertEqual(len(names), 17)
        for name in names:
            function = getattr(slidebase, name)
            text = pydoc.render_doc(getattr(table, name), renderer=pydoc.plaintext)
            self.assertIn(function.__doc__.splitlines()[0], text)
            self.assertEqual(inspect.signature(getattr(table, name)), inspect.signature(function))

    def test_docstrings_describe_every_keyword_and_result_field(self):
        for documented in (slidebase.Options, slidebase.Grade, slidebase.Route):
            for name in documented.__annotations__:
                self.assertRegex(documented.__doc__, rf"\b{name}\b")

    def test_limit_error_has_the_bounds_of_the_search(self):
        for query in (slidebase.solve, slidebase.distance, slidebase.hint, slidebase.count):
            with self.assertRaises(slidebase.LimitError) as caught:
                query(DEEPEST_4X4, heuristic="manhattan", timeout=0.01)
            error = pickle.loads(pickle.dumps(caught.exception))
            self.assertIn(error.lower_bound, range(58, 80))
            self.assertGreaterEqual(error.upper_bound, 80)
        with self.assertRaises(slidebase.LimitError) as caught:
            slidebase.stats(size="5x5")
        self.assertIsNone(caught.exception.lower_bound)

    def test_a_batch_refuses_an_option_that_has_no_effect(self):
        for batch in (np.array([HARDEST_3X3]), ["867254301"]):
            for query in (slidebase.distances, slidebase.hints):
                self.assertRaisesRegex(ValueError, "quick has no effect", query, batch, quick=True)
        self.assertEqual(slidebase.distance(HARDEST_3X3, quick=False), 31)

    def run_python(self, program):
        return self.run_command(
            [sys.executable, "-c", "import os, slidebase, threading, time\n" + program]
        )

    def test_memory_limit_applies_to_an_explicit_table(self):
        self.run_command("slidebase-gen --size 4x3 -o t")
        for table in ("'t'", "slidebase.Table.open('t')"):
            peak_kilobytes = self.run_python(
                "boards = slidebase.scramble(5000, size='4x3')\n"
                f"slidebase.hints(boards, table={table}, memory='16M')\n"
                "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
            )
            self.assertLess(int(peak_kilobytes.stdout), 100_000)

    def test_a_child_forked_during_table_generation_does_not_deadlock(self):
        result = self.run_python(
            "import signal\n"
            "draw = lambda: slidebase.scramble(size='4x3', depth=5)\n"
            "threading.Thread(target=draw).start()\n"
            "while not os.path.isdir('tables'): pass\n"
            "if os.fork() == 0: signal.alarm(60); draw(); os._exit(0)\n"
            "print(os.wait()[1])"
        )
        self.assertEqual(result.stdout, "0\n")

    def test_a_daemon_thread_in_a_call_lets_the_interpreter_exit(self):
        for call in (
            f"slidebase.solve('{DEEPEST_4X4}', heuristic='manhattan')",
            "slidebase.hint('867254301')",
        ):
            for _ in range(3):
                result = self.run_python(
                    f"def work():\n  while True: {call}\n"
                    "class Slow:\n  def __del__(self, sleep=time.sleep): sleep(0.1)\n"
                    "slow = Slow(); threading.Thread(target=work, daemon=True).start(); time.sleep(0.05)"
                )
                self.assertEqual(result.stderr, "")

    def test_a_seeded_scramble_matches_the_cli(self):
        expected = self.run_command(
            "slidebase scramble -n 5 --depth 10-20 --seed 3"
        ).stdout.splitlines()
        self.assertEqual(slidebase.scramble(5, depth=(10, 20), seed=3), expected)
        first = slidebase.scramble_array(5, depth="10-20", seed=3)[0]
        self.assertEqual("/".join(" ".join(map(str, row)) for row in first), expected[0])

    def test_each_error_raises_its_documented_exception_type(self):
        for board in (
            "867254331",
            [1, 2, 3],
            [[1, 2], [3]],
            [[1, 2], 3],
            [2**70, 1, 2, 0],
            [0.5, 1, 2, 3],
            b"1233",
        ):
            with self.subTest(board=board):
                self.assertRaises(ValueError, slidebase.solve, board)
        self.assertRaisesRegex(
            ValueError, "index 1", slidebase.distances, [[1, 2, 3, 0], [1, 2, 3, 256]]
        )
        self.assertRaisesRegex(
            ValueError, "index 1", slidebase.distances, [[1, 2, 3, 0], [1, 2, 3, 3]]
        )
        self.assertRaises(TypeError, slidebase.solve, HARDEST_3X3, gaol="last")
        self.assertRaisesRegex(TypeError, "Table.open", slidebase.Table, SHIPPED_TABLE)
        self.assertRaises(OSError, slidebase.Table.open, "no such file")
        self.assertRaises(slidebase.TableError, slidebase.Table.open, __file__)
        self.assertRaises(
            slidebase.LimitError,
            slidebase.solve,
            "0C9DFBAE37254861",
            method="idastar",
            timeout=0.01,
        )

    def test_tables_work_in_thread_pools_and_process_pools(self):
        tables = [
            slidebase.Table.open(SHIPPED_TABLE),
            slidebase.Table.generate(encoding="bits"),
        ] * 2
        tables.append(slidebase.Table.generate("3x3", path=self.directory / "t"))
        self.assertEqual(
            tables[1].counts,
            json.loads(self.run_command("slidebase stats --json").stdout)["counts"],
        )
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(query_distances, tables)), [(31, 5)] * 5)
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual(pool.map(query_distances, tables), [(31, 5)] * 5)

    def test_a_long_search_releases_the_gil_and_stops_on_sigint(self):
        program = (
            "import slidebase, threading; threading.Timer(0.3, print, ['ran'], {'flush': True}).start();"
            "slidebase.solve('0C9DFBAE37254861', heuristic='misplaced', timeout=600)"
        )
        process = self.start_process(sys.executable, "-c", program)
        self.assertEqual(process.stdout.readline(), b"ran\n")
        process.send_signal(signal.SIGINT)
        self.assertIn(b"KeyboardInterrupt", process.communicate(timeout=20)[1])

    def test_draw_returns_the_same_svg_as_the_cli(self):
        frame = pd.DataFrame({"id": ["<b>", "B"], "board": ["413726580", "123456870"]})
        picture = slidebase.draw(frame, solution=True)
        cli_output = self.run_command(
            "slidebase draw --solution -o -", frame.to_csv(index=False)
        ).stdout
        self.assertEqual(picture._repr_svg_() + "\n", cli_output)
        picture.save(self.directory / "sheet.svg")
        self.assertEqual((self.directory / "sheet.svg").read_text(), cli_output)
        self.assertEqual(slidebase.draw(np.array([[1, 2], [3, 0]])), slidebase.draw("1230"))

    def test_compare_returns_the_same_statistics_as_the_cli(self):
        lines = self.run_command("slidebase compare -n 5 --depth 8-9 --json").stdout.splitlines()
        self.assertEqual(
            [trial._replace(seconds=0) for trial in slidebase.compare(n=5, depth=(8, 9))],
            [slidebase.Trial(**json.loads(line) | {"seconds": 0}) for line in lines],
        )

    def test_cached_solvers_do_not_leak_options_between_calls(self):
        goal = [1, 2, 3, 4, 5, 6, 7, 0, 8]
        for _ in range(2):
            self.assertEqual(slidebase.solve("123456078"), "rr")
            self.assertEqual(slidebase.solve("123456078", direction="tile"), "ll")
            self.assertEqual(slidebase.solve("123456078", notation="counts"), "R2")
            self.assertEqual(
                slidebase.solve("123456078", direction="tile", notation="counts"), "L2"
            )
            self.assertEqual(slidebase.distances(["123456078"], goals=[goal], threads=1)[0], 1)
            self.assertEqual(slidebase.distances(["123456078"], threads=1)[0], 2)
        self.assertEqual(slidebase.solve("123456078", goal=goal), "r")
        goal[7:] = 8, 0
        self.assertEqual(slidebase.solve("123456078", goal=goal), "rr")
        self.assertNotEqual(slidebase.scramble(9), slidebase.scramble(9))

    def test_stats_with_a_depth_needs_no_complete_table(self):
        self.assertEqual(slidebase.stats(3, size="5x5")["counts"], [1, 2, 4, 10])
        self.assertEqual(slidebase.stats()["radius"], 31)

    def test_a_timed_out_scramble_reports_its_partial_result(self):
        for scramble in (slidebase.scramble, slidebase.scramble_array):
            with self.assertRaises(slidebase.LimitError) as caught:
                scramble(2, size="4x4", depth=(2, 90), each=True, quick=True, timeout=0.05)
            self.assertEqual(slidebase.distance(caught.exception.found[0]), 2)
