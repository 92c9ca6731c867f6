"""Every solution runs as printed, and every checker tells right from wrong.

A solution may use the chapter's first code cell and its own exercise's code, and nothing else.
"""

import ast
import re

import matplotlib.pyplot as plt
import pytest

from topicbook.teaching.exercises import check, find_exercise


def exercises(chapter):
    """{number: (its prose, its code cells)}. An exercise runs up to the next heading."""
    found, number = {}, None
    for cell in chapter.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            heading = re.match(r"### Exercise (\w+\.\d+)", cell.source)
            number = heading and heading[1]
        if number:
            prose, code = found.setdefault(number, ([], []))
            (code if cell.cell_type == "code" else prose).append(cell.source)
    return {number: ("\n\n".join(prose), code) for number, (prose, code) in found.items()}


def printed_code(prose):
    """The code in the solution, after any functions that the question itself prints."""
    question, _, solution = prose.partition("<summary>Solution</summary>")
    return re.findall(r"```python\n(def .*?)```", question, flags=re.DOTALL) + re.findall(
        r"```python\n(.*?)```", solution, flags=re.DOTALL
    )


def check_calls(code):
    lines = [ast.unparse(statement) for cell in code for statement in ast.parse(cell).body]
    return [line for line in lines if line.startswith("check(")]


def test_exercises_are_numbered_and_have_a_hint_and_a_solution(chapter):
    found = exercises(chapter)
    assert list(found) == [f"{chapter.number}.{i + 1}" for i in range(len(found))]
    assert len(found) == chapter.prose.count("### Exercise "), "each starts its own cell"
    if chapter.number.isdigit() and chapter.number != "0":
        assert 5 <= len(found) <= 8
    for number, (prose, _) in found.items():
        assert re.findall(r"<summary>(.*?)</summary>", prose) == ["Hint", "Solution"], number


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_starters_are_not_attempted_and_printed_solutions_are_correct(chapter):
    if chapter.number == "20":
        pytest.importorskip("topicbook.spark", exc_type=ImportError)
    for number, (prose, code) in exercises(chapter).items():
        names = {}
        for cell in [chapter.code[0].source, *code]:
            exec(cell, names)
        for call in check_calls(code):
            verdict = eval(call, names)
            assert (verdict.number, verdict.status) == (number, "not attempted")
        for block in printed_code(prose):
            exec(block, names)
        for call in check_calls(code):
            verdict = eval(call, names)
            assert verdict.status == "correct", verdict
        plt.close("all")


def test_checkers_name_the_typical_mistakes(chapter):
    for number, (_, code) in exercises(chapter).items():
        if check_calls(code):
            mistakes = find_exercise(number).mistakes
            assert mistakes, number
            for advice, wrong in mistakes.items():
                verdict = check(number, wrong)
                assert (verdict.status, verdict.advice) == ("not yet", advice)
