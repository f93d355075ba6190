"""The fenced blocks of a Markdown page, and how each kind is run."""

import re
import subprocess
import sys
from typing import NamedTuple

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    kind: str
    text: str

    @property
    def file_name(self):
        """A Python block that starts with `# name.py` is that file."""
        found = re.match(r"# (\w+\.py)\n", self.text)
        return found and found[1]

    @property
    def commands(self):
        """Each `$ command` of a console block, with the output that is shown for it."""
        return [
            part.split("\n", 1) for part in re.split(r"^\$ ", self.text, flags=re.MULTILINE)[1:]
        ]


def blocks(page):
    return [Block(*found) for found in _FENCE.findall(page.read_text(encoding="utf-8"))]


def output_of(command, pacfn):
    """What a terminal would show. `pacfn` is the fixture; any other program is a Python module."""
    program, _, arguments = command.partition(" ")
    if program == "pacfn":
        ran = pacfn(arguments)
        return ran.out + ran.err
    words = [sys.executable, "-B", "-m", program, *arguments.split()]
    return subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
