"""Runs the completion scripts in Bash, Zsh and Fish."""

import re
import shlex

from support.programs import ProgramTest

# Each program prints the candidates for the last word of its arguments, as the shell would.
COMPLETE_BY_SHELL = {
    "bash": """
        source <(slidebase completions bash)
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _slidebase "$1" "${@: -1}" "${@: -2:1}"
        printf '%s\\n' "${COMPREPLY[@]}"
    """,
    "zsh": """
        slidebase completions zsh > _slidebase
        fpath=($PWD $fpath) && autoload _slidebase
        words=("$@") CURRENT=$#
        compadd() { shift; print -l -- ${(M)@:#$words[CURRENT]*}; }
        _files() { :; }
        _slidebase
    """,
    "fish": """
        slidebase completions fish | source
        complete -C "$argv[2..]" | cut -f1
    """,
}


class CompletionTest(ProgramTest):
    def complete(self, shell, line):
        self.env["HOME"] = str(self.directory)
        result = self.run_command(
            [shell, "-c", COMPLETE_BY_SHELL[shell], shell, *shlex.split(line)]
        )
        self.assertEqual(result.stderr, "")
        return sorted(result.stdout.split())

    def test_commands_options_and_values_are_completed(self):
        for shell in COMPLETE_BY_SHELL:
            for line, expected in [
                ("slidebase so", "solvable solve"),
                ("slidebase --qu", "--quick"),
                ("slidebase --json scramble --se", "--seed"),
                ("slidebase check --moves", "--moves --moves-file"),
                ("slidebase hint --notation ''", "counts letters tiles words"),
                ("slidebase distance --goal sn", "snail"),
                ("slidebase completions z", "zsh"),
                ("slidebase-gen --enc", "--encoding"),
                ("slidebase-gen --encoding b", "bits"),
            ]:
                with self.subTest(shell=shell, line=line):
                    self.assertEqual(self.complete(shell, line), expected.split())

    def test_completed_options_are_those_in_the_help(self):
        for command in ("slidebase distance", "slidebase tables", "slidebase-gen"):
            help_text = self.run_command(f"{command} --help").stdout
            expected = set(re.findall(r"^  (?:-.,)?(--[a-z-]+)", help_text, re.MULTILINE))
            for shell in COMPLETE_BY_SHELL:
                with self.subTest(shell=shell, command=command):
                    actual = set(self.complete(shell, f"{command} --"))
                    self.assertEqual(actual | {"--help", "--version"}, expected)
