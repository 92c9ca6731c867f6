"""Translate one chapter, and take its hints and solutions out for the back of the book."""

import re
from pathlib import Path

from topicbook.classroom.book import EXERCISE, FOLDED, Chapter
from topicbook.classroom.pdf.markup import call, verbatim
from topicbook.classroom.pdf.outputs import code_cell
from topicbook.classroom.pdf.pandoc import label, to_typst

ANCHOR = re.compile(r'<a id="([^"]+)"></a>')


def translate(chapter: Chapter, folder: Path) -> list[str]:
    """The chapter's text, its hints and its solutions, in Typst. Pictures go into the folder."""
    try:
        return [piece and to_typst(piece, chapter.name) for piece in take_apart(chapter, folder)]
    except ValueError as error:
        raise ValueError(f"{chapter.name}.ipynb: {error}") from None


def take_apart(chapter: Chapter, folder: Path) -> list[str]:
    """The same three, in Markdown."""
    number, _, title = chapter.title.partition(". ")
    number = number if number.startswith("Appendix") else f"Chapter {number}"
    text = [verbatim(call("chapter", number, title, chapter.name))]
    back: dict[str, list[str]] = {kind: [] for kind in FOLDED}
    cells = chapter.for_reading().cells
    cells[0].source = cells[0].source.partition("\n")[2]
    exercise = None
    for cell in cells:
        if cell.cell_type == "code":
            text.append(code_cell(cell, folder))
            continue
        source = ANCHOR.sub(lambda m: anchor(label(chapter.name, m[1])), cell.source)
        if heading := EXERCISE.match(source):
            exercise = heading
            source = titled("exercise", exercise) + source[exercise.end() :]
        if exercise:
            for kind, block in FOLDED.items():
                for answer in block.findall(source):
                    back[kind] += [titled(kind.lower(), exercise), answer]
                source = block.sub("", source)
        text.append(source)
    for answers in back.values():
        if answers:
            answers.insert(0, f"## {number}: {title}")
    return ["\n\n".join(pieces) for pieces in (text, *back.values())]


def anchor(name: str) -> str:
    return verbatim(call("anchor", name))


def titled(function: str, exercise: re.Match) -> str:
    """The heading of an exercise, hint or solution. Its title is Markdown, and may hold maths."""
    opening = call(function, exercise["number"])
    return f"`{opening}[`{{=typst}}{exercise['title']}`]`{{=typst}}"
