"""Text as search terms: folded, stemmed and without stop words. Scripts without spaces give pairs of characters."""

import gzip
import re
import unicodedata
from collections.abc import Container
from functools import cache
from importlib import resources
from itertools import compress, islice

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = "\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_PICTURES = "\u2600-\u27bf\U0001f300-\U0001faff"
# For UTF-8: ASCII letters to lower case, and the rest of ASCII, but for digits and apostrophes, to spaces.
_SPACING = bytes(c if c > 127 or chr(c).isalnum() or chr(c) == "'" else ord(" ") for c in range(256)).lower()
_STRAY_APOSTROPHE = re.compile(r"'(?:(?<![a-z0-9]')|(?![a-z]++(?![0-9'])))")
_ODD = re.compile(rf"[^\0-\x7f][^ ]*+|{_STRAY_APOSTROPHE.pattern}")
_WORD = re.compile(rf"([{_UNSPACED}]+)|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+(?:'[a-z]+)?|[{_PICTURES}]")
# The breve of Cyrillic й is part of the letter.
_ACCENTS = re.compile("(?<!и)[\u0300-\u036f]")
# Normalising takes quadratic time in a run of combining marks, so it is done in slices.
_SLICE_CHARS = 256
_HAN = re.compile("[\u3400-\u9fff]")

LEXICON_WORDS = 50_000
STOP_WORDS = frozenset(
    """a about above after again all also am an and any are aren't as at be because been before being both but by can
    can't could couldn't did didn't do does doesn't doing don't done during each for from had hadn't has hasn't have
    haven't having he he'd he'll he's her here hers herself him himself his how i i'd i'll i'm i've if im in into is
    isn't it it'll it's its itself ive just let's me might more most must my myself no nor not of on once only or other
    our ours ourselves own really same shall she she'd she'll she's should shouldn't so some such than that that's the
    their theirs them themselves then there there's these they they'd they'll they're they've this those through to too
    u until ur us very was wasn't we we'd we'll we're we've were weren't what what's whats when when's where where's
    which while who who's whom whose why will with won't would wouldn't you you'd you'll you're you've your yours
    yourself""".split()  # noqa: SIM905
)
# Forms that no suffix rule reaches.
IRREGULAR = dict(
    pair.split(":")
    for pair in """ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break
    brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drawn:draw
    drew:draw driven:drive drove:drive feet:foot fell:fall felt:feel flew:fly flown:fly forgot:forget found:find
    gave:give given:give gone:go got:get gotten:get grew:grow grown:grow heard:hear held:hold kept:keep knew:know
    known:know learnt:learn lent:lend lost:lose made:make men:man met:meet mice:mouse paid:pay people:person ran:run
    rode:ride said:say sang:sing sat:sit saw:see seen:see sent:send slept:sleep sold:sell spent:spend spoke:speak
    stole:steal stolen:steal swam:swim taken:take taught:teach teeth:tooth thought:think threw:throw told:tell took:take
    went:go woke:wake women:woman won:win wore:wear written:write wrote:write""".split()  # noqa: SIM905
)
# No cache: it would keep forgotten words.
_stem = Stemmer.Stemmer("english", 0).stemWords


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


def split(text: str) -> list[str]:
    """Every word in order, in lower case and without accents."""
    spaced = text.replace("’", "'").encode(errors="replace").translate(_SPACING).decode()
    if spaced.isascii() and not _STRAY_APOSTROPHE.search(spaced):
        return spaced.split()
    found, done = [], 0
    for odd in _ODD.finditer(spaced):
        if odd.start() >= done:
            start, end = (
                spaced.rfind(" ", done, odd.start()) + 1 or done,
                spaced.find(" ", odd.end()) % (len(spaced) + 1),
            )
            found += spaced[done:start].split()
            for piece in spaced[start:end].split():
                found += _split_any(piece)
            done = end
    return found + spaced[done:].split()


def _split_any(text: str) -> list[str]:
    plain = "".join([_plain(text[start : start + _SLICE_CHARS]) for start in range(0, len(text), _SLICE_CHARS)])
    found: list[str] = []
    for match in _WORD.finditer(plain):
        if (run := match[1]) and len(run) > 1:
            found += [run[i : i + 2] for i in range(len(run) - 1)] + _HAN.findall(run)
        else:
            found.append(match[0])
    return found


def terms(words: list[str]) -> list[str]:
    stems: list[str] = _stem([IRREGULAR.get(word, word) for word in words if word not in STOP_WORDS])
    return stems


class Lexicon(dict[str, str]):
    """`terms`, at a fifth of the cost. It keeps the words that it has met, so clear it when any text is forgotten."""

    def __missing__(self, word: str) -> str:
        if len(self) >= LEXICON_WORDS:
            self.clear()
        term = self[word] = "".join(terms([word]))
        return term

    def terms(self, words: list[str]) -> list[str]:
        return list(filter(None, map(self.__getitem__, words)))

    def distinct(self, words: list[str]) -> set[str]:
        found = set(map(self.__getitem__, words))
        found.discard("")
        return found


@cache
def _related_lines() -> dict[str, str]:
    packed = resources.files(__package__).joinpath("related.tsv.gz").read_bytes()
    return dict(line.split("\t") for line in gzip.decompress(packed).decode().splitlines())


def related(term: str, among: Container[str], most: int | None = None) -> list[tuple[str, float]]:
    """English terms of like meaning, nearest first, with cosines. benchmarks/related_words.py makes the table."""
    fields = _related_lines().get(term, "").split()
    places = compress(range(0, len(fields), 2), map(among.__contains__, fields[::2]))
    return [(fields[place], int(fields[place + 1]) / 100) for place in islice(places, most)]
