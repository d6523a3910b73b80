import re
import subprocess
from typing import NamedTuple

from support.docs import PageTest, read_code_blocks
from support.programs import ROOT, ProgramTest


class DocsTest(PageTest):
    def test_readme_examples_print_their_documented_output(self):
        self.run_page("README.md")

    def test_cli_page_examples_print_their_documented_output(self):
        self.run_page("docs/cli.md")

    def test_input_page_examples_print_their_documented_output(self):
        self.run_page("docs/input.md")

    def test_rules_page_examples_print_their_documented_output(self):
        self.run_page("docs/rules.md")

    def test_recipes_page_examples_print_their_documented_output(self):
        self.run_page("docs/recipes.md")

    def test_format_page_examples_print_their_documented_output(self):
        self.run_page("docs/format.md")

    def test_readme_python_example_is_also_on_the_embedding_page(self):
        """The embedding tests run that page's examples, because they have the Python package."""
        [example] = read_code_blocks("README.md", "python")
        self.assertIn(example, read_code_blocks("docs/embedding.md", "python"))

    def test_man_pages_and_changelog_state_the_project_version(self):
        project = (ROOT / "CMakeLists.txt").read_text()
        version = re.search(r"project\(slidebase VERSION (\S+)", project)[1]
        for name in ("slidebase.1", "slidebase-gen.1"):
            title_line = (ROOT / "docs/man" / name).read_text().splitlines()[0]
            self.assertIn(f'"slidebase {version}"', title_line)
        self.assertIn(f"## {version}", (ROOT / "CHANGELOG.md").read_text().splitlines())


class FormatVector(NamedTuple):
    """One row of the test vectors in docs/format.md. Empty cells are empty strings."""

    board: str
    rank: str
    array_index: str
    distance: str
    byte: str
    bit: str
    solution: str

    def get_shape(self):
        rows = self.board.split("/")
        return len(rows), len(rows[0].split())


class FormatVectorTest(ProgramTest):
    def setUp(self):
        super().setUp()
        page = (ROOT / "docs/format.md").read_text()
        section = page.split("\n## Test vectors\n")[1].split("\n## ")[0]
        self.vectors = [
            FormatVector(*(cell.strip(" `") for cell in line.split("|")[1:-1]))
            for line in section.splitlines()
            if line.startswith("| `")
        ]
        self.assertEqual({vector.get_shape() for vector in self.vectors}, {(3, 3), (2, 3)})

    def read_array(self, shape, encoding):
        """Returns the decompressed table: the shipped one for 3x3, and otherwise a new one."""
        if shape == (3, 3):
            path = ROOT / f"data/3x3-blank8-{encoding}.slide.zst"
        else:
            path = self.directory / f"{encoding}.slide.zst"
            size = f"{shape[0]}x{shape[1]}"
            self.run_command(f"slidebase-gen --size {size} --encoding {encoding} -o {path.name}")
        return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout

    def test_documented_index_function_returns_the_documented_ranks_and_indices(self):
        [source] = read_code_blocks("docs/format.md", "python")
        namespace = {}
        exec(source, namespace)
        for vector in self.vectors:
            with self.subTest(board=vector.board):
                board = [int(tile) for tile in vector.board.replace("/", " ").split()]
                goal = [*range(1, len(board)), 0]
                rank, index = namespace["compute_rank_and_index"](board, goal, *vector.get_shape())
                self.assertEqual(rank, int(vector.rank))
                self.assertEqual(index, int(vector.array_index) if vector.array_index else None)

    def test_tables_store_the_documented_bytes_and_bits(self):
        for vector in self.vectors:
            if vector.solution == "unsolvable":
                continue
            with self.subTest(board=vector.board):
                index = int(vector.array_index)
                moves = self.read_array(vector.get_shape(), "moves")
                self.assertEqual(moves[index], int(vector.byte))
                bits = self.read_array(vector.get_shape(), "bits")
                self.assertEqual((bits[index // 8] >> (index % 8)) & 1, int(vector.bit))

    def test_program_prints_the_documented_distances_and_solutions(self):
        for vector in self.vectors:
            with self.subTest(board=vector.board):
                distance = self.run_command(["slidebase", "distance", vector.board]).stdout
                self.assertEqual(distance, f"{vector.distance or -1}\n")
                solution = self.run_command(["slidebase", "solve", vector.board]).stdout
                self.assertEqual(solution, f"{vector.solution}\n")
