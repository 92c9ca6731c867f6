"""Cut normalised text into tokens: jieba's algorithm for Chinese, patterns for the rest.

The Chinese is cut by rjieba, which runs jieba's algorithm on jieba's dictionary, much faster.
Every pattern here either has bounded repeats or can start only where a run of its characters
starts, so the time is linear in the length of the text.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import groupby
from typing import Any

from topicbook.text.normalise import HAN, LETTER, simplify

# Chinese words that begin in Latin letters. jieba weighs them against other readings, as usual.
MIXED = (  # noqa: SIM905
    "a股 b股 h股 a型 b型 o型 ab型 aa制 b超 x光 x线 x射线 γ射线 ph值 t恤 t恤衫 u盘 c盘 d盘 c语言 "
    "pc机 bp机 ic卡 ip卡 sim卡 ip地址 qq号 4s店"
).split()
MIXED_COUNT, USER_COUNT = 10, 1000  # in the dictionary: as a rare word, as an everyday word

DOTTED = r"(?:asp|vb|ado)\.net|socket\.io"  # names that look like web addresses
WORD = (
    rf"[cg]\+\+|[cf]#|(?:{DOTTED}|[a-z][a-z0-9]{{0,15}}\.js)(?!{LETTER})"
    rf"|(?:[a-z]\.){{1,9}}[a-z](?!{LETTER})"  # u.s
    rf"|{LETTER}+(?:(?:[-'&]|(?<=\d)[.,](?=\d)){LETTER}+){{0,9}}"  # covid-19, don't, r&d, 3.5
)
WORDS = re.compile(WORD)
ASCII_WORDS = re.compile("(?=[a-z0-9])(?:" + WORD.replace(LETTER, "[a-z0-9]") + ")")  # faster
RUN = f"[{HAN}]{{1,1000}}"
# jieba starts afresh after each of these marks, so one call can cut many runs.
RUNS = f"{RUN}(?:[,;:?!()、。《》“”—]{{1,9}}{RUN})*+"
RUNS_AND_WORDS = re.compile(rf"(?=\w)(?:({RUNS}|(?={'|'.join(MIXED)}){LETTER}+{RUNS})|({WORD}))")
ANY_CHINESE = re.compile(f"[\u2e80-\u33ff{HAN}]")  # with the signs that normalise to characters
ALL_HAN = re.compile(f"[{HAN}]+")

NAME = rf"(?:{LETTER}|[._%+-])"
PATH = rf"(?:[!#-&(-;=?-~]|{LETTER}|[{HAN}]{{1,50}}(?=[&/_]|\.html?)){{0,2000}}"
ENDING = r"\.(?:com|org|net|edu|gov|info|io|cn|tw|hk|uk)(?![a-z0-9])"
ADDRESS = re.compile(
    rf"((?:(?:https?|ftps?|file)://|www\.){PATH}"
    rf"|(?<!{NAME})(?!(?:{DOTTED})(?![a-z0-9@]))(?:mailto:)?{NAME}{{1,100}}"
    rf"(?:@{NAME}{{1,100}}\.[a-z]+|{ENDING}(?:[/?:]{PATH})?))"
)
DOMAIN = re.compile(ENDING)


def has_address(text: str) -> bool:
    """A quick look, which spares most texts the slow pattern."""
    if "." not in text:
        return "://" in text
    return "@" in text or "://" in text or "www." in text or bool(DOMAIN.search(text))


class Segmenter:
    """Cuts text, with a dictionary of its own that holds the given words (normalised ones)."""

    def __init__(self, words: Iterable[str] = ()) -> None:
        words = sorted({simplify(word) for word in words}, key=lambda word: (len(word), word))
        self.chinese = [word for word in words if ALL_HAN.fullmatch(word)]
        phrases = [w for w in words if not ALL_HAN.fullmatch(w) and not WORDS.fullmatch(w)]
        self.phrases = phrase_pattern(phrases) if phrases else None

    @cached_property
    def jieba(self) -> Any:
        import rjieba  # importing it loads a dictionary, which English text never needs

        jieba = rjieba.Jieba()
        for word in MIXED:
            jieba.add_word(word, MIXED_COUNT, None)
        for word in self.chinese:
            jieba.add_word(word, max(USER_COUNT, jieba.suggest_freq(word)), None)
        return jieba

    def cut(self, text: str) -> list[str]:
        """The tokens of a normalised text, in order. Punctuation and emoji only separate them."""
        bare = text if self.phrases else text.rstrip(",.;:?!")
        if bare.isascii() and bare.isalnum() and not bare.endswith("www"):  # www. is an address
            return [bare]  # a plain word, as most English chunks are
        simple, cut = simplify(text), self.cut_words
        if self.phrases:
            cut = partial(cut_around, self.phrases, cut)
        tokens = cut_around(ADDRESS, cut, simple) if has_address(simple) else cut(simple)
        return tokens if simple == text else respell(tokens, simple, text)

    def cut_words(self, text: str) -> list[str]:
        tokens: list[str] = []
        for chunk in text.split():
            if chunk.isascii() and chunk.isalnum():  # most English words need no pattern
                tokens.append(chunk)
            elif chunk.isascii():
                tokens += ASCII_WORDS.findall(chunk)
            else:
                for runs, word in RUNS_AND_WORDS.findall(chunk):
                    tokens += filter(str.isalnum, self.jieba.cut(runs)) if runs else [word]
        return tokens

    def needs_context(self, raw: str) -> bool:
        """False if each chunk of this text, between its spaces, may as well be cut by itself."""
        return bool(self.phrases or not raw.isascii() and ANY_CHINESE.search(raw))


def cut_around(whole: re.Pattern, cut: Callable[[str], list[str]], text: str) -> list[str]:
    """Each match of `whole` is one token, and `cut` cuts the text between the matches."""
    tokens: list[str] = []
    for j, part in enumerate(whole.split(text)):
        tokens += [part] if j % 2 else cut(part)
    return tokens


def respell(tokens: list[str], simple: str, text: str) -> list[str]:
    """The tokens of the Simplified copy of a text, in the characters of the text itself."""
    spelled, end = [], 0
    for token in tokens:
        start = simple.index(token, end)
        end = start + len(token)
        spelled.append(text[start:end])
    return spelled


def phrase_pattern(phrases: list[str]) -> re.Pattern:
    """Finds the longest phrase at each place, but never starts or ends inside a Latin word."""
    edge = f"(?:(?<!{LETTER})|(?!{LETTER}))"
    branches = []  # one for each opening, so that a long list is not tried phrase by phrase
    for opening, group in groupby(sorted(phrases, reverse=True), key=lambda phrase: phrase[:2]):
        rests = "|".join(re.escape(phrase[2:]) for phrase in group)
        branches.append(f"{re.escape(opening)}(?:{rests})".replace(r"\ ", r"\s+"))
    return re.compile(f"{edge}((?:{'|'.join(branches)})(?:'s)?){edge}")
