"""The student edition: the notebooks without their solutions, and with room for answers."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from topicbook.classroom.book import EXERCISE, FOLDED, Chapter
from topicbook.files import atomic_write

SOLUTION = FOLDED["Solution"]
MANUAL = re.compile(r"\[([^\[\]]*)\]\(\.\./(docs/[^)#]*)[^)]*\)")  # not handed out with these


def build(book: list[Chapter], out: Path) -> None:
    """Write each chapter's notebook into the folder `out`."""
    notebooks = {chapter.name: for_students(chapter) for chapter in book}
    out.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        with atomic_write(out / f"{name}.ipynb") as file:
            file.write(f"{nbformat.writes(notebook)}\n".encode())


def for_students(chapter: Chapter) -> nbformat.NotebookNode:
    notebook, cells = chapter.for_reading(), []
    for section in sections(notebook.cells):
        prose = [cell for cell in section if cell.cell_type == "markdown"]
        removed = sum(len(SOLUTION.findall(cell.source)) for cell in prose)
        for cell in prose:
            cell.source = without_solutions(cell.source)
        cells += [cell for cell in section if cell.source]
        if exercise := EXERCISE.match(section[0].source):
            if removed != 1:  # a solution that is marked in another way would be handed out
                raise ValueError(
                    f"Exercise {exercise['number']} needs one solution, between "
                    "<details><summary>Solution</summary> and </details> in one cell."
                )
            cells += room_to_answer(exercise["number"], has_starter=len(prose) < len(section))
    notebook.cells = cells
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for i, cell in enumerate(cells):
        cell.id = f"cell-{i}"
    return notebook


def sections(cells: list[nbformat.NotebookNode]) -> list[list[nbformat.NotebookNode]]:
    """The cells in runs, each from one heading to the next."""
    runs: list[list[nbformat.NotebookNode]] = []
    for cell in cells:
        if not runs or (cell.cell_type == "markdown" and cell.source.startswith("#")):
            runs.append([])
        runs[-1].append(cell)
    return runs


def without_solutions(prose: str) -> str:
    prose = SOLUTION.sub("", prose)
    return MANUAL.sub(name_the_page, prose).strip()


def name_the_page(link: re.Match) -> str:
    text, page = link.groups()
    return text if page in text else f"{text} (`{page}` in topicbook's source)"


def room_to_answer(number: str, has_starter: bool) -> list[nbformat.NotebookNode]:
    what = "any reasoning that it asks for" if has_starter else "your answer"
    text = new_markdown_cell(f"**Answer {number}.** *Double-click here, and write {what}.*")
    return [text] if has_starter else [text, new_code_cell()]
