"""Runs the same cases through the command line, C++, C, Python and JavaScript.

The command line is the reference. C and C++ must give its JSON, key by key. Python and JavaScript
must give the return value that is documented for that JSON. Errors must have one kind and message.
"""

import json
import random
import re
from pathlib import Path

from support.package import slidebase
from support.programs import BUILD, ROOT, ProgramTest

ROUTE_FIELDS = ("moves", "length", "lower_bound", "optimal")
GRADE_FIELDS = [name for name in slidebase.Grade._fields if name != "steps"]
RESULT_FIELD_BY_QUERY = {
    "distance": "distance",
    "count": "count",
    "all": "solutions",
    "solvable": "solvable",
    "draw": "svg",
}
CLI_STATUS_BY_ERROR = {"bad_input": 2, "limit": 4}
C_STATUS_BY_ERROR = {"bad_input": 1, "limit": 6}


def to_tiles(board):
    return [int(tile) for tile in re.split("[ /]", board)] if isinstance(board, str) else board


def generate_quick_cases():
    rng = random.Random(1)
    for _ in range(12):
        size = f"{rng.randint(2, 12)}x{rng.randint(9, 12)}"
        goal, *boards = slidebase.scramble(2, size=size, seed=rng.getrandbits(32))
        options = {"quick": True, "goal": goal, "effort": rng.randint(1, 3)}
        yield {"query": "solve", "board": boards[0], "options": options}


def clear_times(rows):
    return [row | {"seconds": 0} if "seconds" in row else row for row in rows]


def extract_steps(fields):
    moves = enumerate(zip(fields["played"], fields["steps"], strict=True), start=1)
    return [
        {"move": move, "distance": distance, "wasted": move_number in fields["wasted"]}
        for move_number, (move, distance) in moves
    ]


def to_api_objects(case, objects):
    """Returns the command line's JSON `objects` without the keys that only it writes.

    It echoes the input board and goal, and solves the samples of a depth range for their distances.
    """
    options = case.get("options", {})
    omitted = {"board", "goal"} if "board" in case else set()
    is_range = not str(options.get("depth")).isdigit() and not options.get("each")
    if case["query"] == "scramble" and is_range and not options.get("as_moves"):
        omitted.add("distance")
    return [{key: row[key] for key in row if key not in omitted} for row in objects]


def to_return_value(case, objects):
    """Converts the command line's JSON `objects` to the return value in Python and JavaScript."""
    query, options, first = case["query"], case.get("options", {}), objects[0]
    if query == "scramble":
        return [row["moves"] if "moves" in row else to_tiles(row["board"]) for row in objects]
    if query in ("compare", "stats"):
        return objects if query == "compare" else first
    if query == "shorten" or (options.get("quick") and first.get("solvable")):
        return {name: first[name] for name in ROUTE_FIELDS}
    if query == "check":
        grade = {name: first.get(name) for name in GRADE_FIELDS}
        grade |= {} if first["solvable"] else {"remaining": -1}
        return grade | ({"steps": extract_steps(first)} if options.get("steps") else {})
    if query == "hint":
        return {name: first[name] for name in slidebase.Hint._fields}
    if query == "apply":
        return to_tiles(first["result"])
    return first[RESULT_FIELD_BY_QUERY.get(query, "moves")]


def run_python(case):
    """Returns {"value": ...} or {"error": ..., "message": ...}, like tests/js/run_queries.js."""
    query, options = case["query"], case.get("options", {})
    operands = [case[name] for name in ("board", "moves") if name in case]
    try:
        value = getattr(slidebase, "solve_all" if query == "all" else query)(*operands, **options)
    except (ValueError, TypeError) as error:
        return {"error": "bad_input", "message": str(error)}
    except slidebase.LimitError as error:
        bounds = {"lower_bound": error.lower_bound, "upper_bound": error.upper_bound}
        return {"error": "limit", "message": str(error), **bounds}
    if isinstance(value, slidebase.Route):
        value = {"moves": str(value), **vars(value)}
    elif query == "scramble" and not options.get("as_moves"):
        value = list(map(to_tiles, value))
    elif query == "check":
        step_fields = {"steps": [step._asdict() for step in value.steps]} if value.steps else {}
        value = {name: getattr(value, name) for name in GRADE_FIELDS} | step_fields
    elif query == "compare":
        value = [trial._asdict() for trial in value]
    elif query == "hint":
        value = value._asdict()
    return {"value": to_tiles(value) if query == "apply" else value}


class AgreementTest(ProgramTest):
    def run_cli(self, case):
        query = case["query"]
        args = ["slidebase", "--json", f"--{query}" if query in ("all", "count") else query]
        for name, value in {"moves": case.get("moves"), **case.get("options", {})}.items():
            flag = "-n" if name == "n" else "--" + name.replace("_", "-")
            args += [] if value is None else [flag] if value is True else [flag, str(value)]
        return self.run_command([*args, *case.get("board", "").splitlines()], status=None)

    def run_api_program(self, program, case):
        args = [case["query"], case.get("board", "-"), case.get("moves", "-")]
        for name, value in case.get("options", {}).items():
            args += [name, "true" if value is True else str(value)]
        status = C_STATUS_BY_ERROR.get(case.get("error"), 0)
        return self.run_command([BUILD / "tests" / program, *args], status=status)

    def assert_equal_results(self, case, javascript_outcome):
        cli_run = self.run_cli(case)
        self.assertLess(cli_run.returncode, 2, cli_run.stderr)
        objects = clear_times(map(json.loads, cli_run.stdout.splitlines()))
        for program in ("ask_c", "ask_cpp"):
            lines = self.run_api_program(program, case).stdout.splitlines()
            self.assertEqual(clear_times(map(json.loads, lines)), to_api_objects(case, objects))
        for outcome in (run_python(case), javascript_outcome):
            if case["query"] == "compare":
                outcome["value"] = clear_times(outcome["value"])
            self.assertEqual(outcome, {"value": to_return_value(case, objects)})

    def assert_equal_errors(self, case, javascript_outcome):
        c_run, cpp_run = (self.run_api_program(name, case) for name in ("ask_c", "ask_cpp"))
        message = c_run.stderr
        self.assertNotEqual(message, "")
        self.assertEqual((cpp_run.stdout, cpp_run.stderr), (c_run.stdout, message))
        expected = {"error": case["error"], "message": message}
        cli_run = self.run_cli(case)
        self.assertEqual(cli_run.returncode, CLI_STATUS_BY_ERROR[case["error"]], cli_run.stderr)
        if case["error"] == "limit":
            fields = json.loads(c_run.stdout or "{}")
            self.assertEqual(to_api_objects(case, [json.loads(cli_run.stdout or "{}")]), [fields])
            expected |= {name: fields.get(name) for name in ("lower_bound", "upper_bound")}
        self.assertEqual(javascript_outcome, expected)

        # The command line and Python append a hint in their own option syntax.
        with_hint = re.escape(message) + r"(; .*)?$"
        cli_message = cli_run.stderr.replace("option '--", "option '")
        self.assertRegex(cli_message, "^slidebase: " + with_hint)
        python_outcome = run_python(case)
        self.assertRegex(python_outcome["message"], "^(the board at index 0: )?" + with_hint)
        self.assertEqual(python_outcome | {"message": message}, expected)

    def test_cli_cpp_c_python_and_javascript_return_equal_results_and_errors(self):
        lines = (Path(__file__).parent / "cases.jsonl").read_text().splitlines()
        cases = [*map(json.loads, lines), *generate_quick_cases()]
        javascript_run = self.run_command(
            ["node", ROOT / "tests/js/run_queries.js"], "\n".join(map(json.dumps, cases))
        )
        for case, line in zip(cases, javascript_run.stdout.splitlines(), strict=True):
            with self.subTest(case):
                compare = self.assert_equal_errors if "error" in case else self.assert_equal_results
                compare(case, json.loads(line))
