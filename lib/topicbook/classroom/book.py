"""The book as the builders see it: parts, chapters, and the marks that the notebooks share."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat

TITLE = "Topic Models, Step by Step"

# Each part, and the first chapter in it.
PARTS = {
    "Words, counts and concepts": "00",
    "Topics as probabilities": "04",
    "LDA by sampling": "07",
    "LDA by optimisation": "12",
    "Judging and using a model": "16",
    "Speed and scale": "19",
    "Appendices": "A",
}

# A comment in a Markdown cell that describes one slide: its title, then its content.
SLIDE = re.compile(r"\n*^<!-- slide: (?P<title>[^\n]*)\n(?P<content>.*?)^-->$", re.M | re.S)
TAG = re.compile(r"\\tag\{([^}]*)\}")  # an equation's number, inside its TeX
EXERCISE = re.compile(r"### Exercise (?P<number>\w+\.\d+):? *(?P<title>.*)")  # at a cell's start
FOLDED = {  # the two blocks that end an exercise
    kind: re.compile(rf"\s*<details>\s*<summary>{kind}</summary>(.*?)</details>", re.S)
    for kind in ("Hint", "Solution")
}
SOURCE = re.compile(r"```python\n(.*?)\n?```", re.S)  # the whole of what `show_source` displays
MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"  # one file, with its fonts inside


@dataclass
class Chapter:
    name: str  # the file's name without its ending, such as "07-dirichlet-priors"
    notebook: nbformat.NotebookNode

    @property
    def number(self) -> str:
        """As in the numbers of its equations and exercises: "0", "7", "10", "A"."""
        return self.name.split("-")[0].lstrip("0") or "0"

    @property
    def title(self) -> str:
        return self.notebook.cells[0].source.splitlines()[0].removeprefix("# ")

    @property
    def part(self) -> str:
        return [part for part, first in PARTS.items() if first <= self.name][-1]

    def for_reading(self) -> nbformat.NotebookNode:
        """A copy of the notebook without its slide marks."""
        notebook = nbformat.from_dict(self.notebook)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = SLIDE.sub("", cell.source).strip()
        return notebook


def read_book(folder: Path) -> list[Chapter]:
    """The folder's notebooks, in reading order."""
    paths = sorted(folder.glob("*.ipynb"))
    if not paths:
        raise ValueError(f"{folder} holds no notebooks.")
    return [Chapter(path.stem, nbformat.read(path, as_version=4)) for path in paths]
