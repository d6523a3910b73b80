"""Runs the examples in a Markdown page.

A `console` code block contains commands, prefixed by "$ ", and their expected output, in which "..."
matches any text. A command must exit with status 0, unless it ends with a comment such as
"# status 1". A code block whose language is followed by a file name is written to that file first.
"""

import re

from support.programs import ROOT, ProgramTest

BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
STATUS = re.compile(r"# status (\d)$")


def read_code_blocks(page, language):
    """Returns the body of each code block in `page` that has this `language`."""
    blocks = BLOCK.findall((ROOT / page).read_text())
    return [body for block_language, _, body in blocks if block_language == language]


class PageTest(ProgramTest):
    def run_page(self, page):
        (self.directory / "checkout").symlink_to(ROOT)
        command_count = 0
        for language, file_name, body in BLOCK.findall((ROOT / page).read_text()):
            if file_name:
                (self.directory / file_name).write_text(body)
            for command, expected in COMMAND.findall(body) if language == "console" else []:
                status = STATUS.search(command)
                output = self.run_command(
                    f"exec 2>&1; {command}", status=int(status[1]) if status else 0
                ).stdout
                pattern = ".*".join(
                    map(re.escape, re.split(r"^\.\.\.\n|\.\.\.", expected, flags=re.MULTILINE))
                )
                self.assertIsNotNone(
                    re.fullmatch(pattern, output, re.DOTALL),
                    f"{page}: $ {command}\nexpected:\n{expected}actual:\n{output}",
                )
                command_count += 1
        self.assertGreater(command_count, 0)
