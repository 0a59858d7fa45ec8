"""Names of people, places, projects and organisations: by their capitals, or in lower case by what leads up to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from anima_text.language import dates
from anima_text.language.statements import KIN, PETS, READ_CHARS
from anima_text.language.words import STOP_WORDS


class Name(NamedTuple):
    """`sort` is person, pet, place, project, organisation or empty. `alias` is a kinship word or another name."""

    text: str
    sort: str = ""
    alias: str = ""


_RELATIVES = KIN | PETS
_KIN = "|".join(sorted(_RELATIVES, key=len, reverse=True))
_WORD = r"[^\W\d_][\w-]+"
_PROPER = r"[A-ZÀ-Þ][\w-]+(?: (?:(?:of|do|da|de|van|von) )?[A-ZÀ-Þ][\w-]+){0,3}"
_CAPITALISED = re.compile(rf"(?<![\w'’])({_PROPER})")
_INTRODUCED = re.compile(
    rf"\b(?:(?:my|our) (?:\w+ )??(?P<kin>{_KIN})(?P<link>,|'s name is| is (?:called|named)| called| named)?"
    rf"|an? (?:\w+ )??(?P<a_kin>{_KIN}) (?:called|named)"
    r"|(?P<project>project|app|novel|game|band) (?:is )?(?:called|named)"
    r"|(?P<place>(?:live|lives|living|born|grew up) in|(?:moved|moving|flew|flying|trip) to)"
    r"|(?P<organisation>(?:work|works|working|job) at)"
    rf") (?P<name>(?-i:{_PROPER})|(?:(?:new|san|los|las|north|south) )?{_WORD})"
    rf"|\b(?P<first>{_WORD})(?: is|,) (?:my|our) (?:\w+ )??(?P<their_kin>{_KIN})\b(?!')",
    re.IGNORECASE,
)
# Trying that pattern at every word would take most of the time of an import, so it is tried only where this is found.
_OPENING = re.compile(
    rb" (?=(?:my|our|an?) (?:[^ ]* +)?(?:[^ ]* )?(?:%b)|(?:project|app|novel|game|band) (?:is )?(?:called|named) "
    rb"|(?:liv|born|grew|mov|fl|trip|work|job)[a-z]* (?:up )?(?:in|to|at) )" % _KIN.encode()
)
_NAME_BEFORE = re.compile(rf"\b{_WORD}(?: is|,) \Z", re.IGNORECASE)
_SPACING = bytes(c if chr(c).isalnum() or c == ord("_") else ord(" ") for c in range(256)).lower()
_KNOWN_AS = r"aka|a\.k\.a\.|also known as|who goes by|goes by"
_ALSO_KNOWN = re.compile(rf"({_PROPER})(?:,? \(?(?:{_KNOWN_AS}|or) ({_PROPER})(?: for short)?| \(([A-Z]{{2,6}})\))")
_OTHER_NAME = re.compile(rf" (?:\(?(?:{_KNOWN_AS}) |for short|\([A-Z]{{2,6}}\))")
_GREETINGS = frozenset(("hi", "hey", "hello", "thanks", "morning", "bye", "wow"))
_GREETED = re.compile(rf"\b(?:{'|'.join(f'{word}|{word.title()}' for word in _GREETINGS)}),? ({_WORD})[.!,?]")
_LEADS = re.compile(
    r"\b(?:(?P<place>in|near|around|(?:go|going|went|back|flight|train) to)|(?P<person>with|met|told|asked)) $"
)
_ORGANISATION = re.compile(r"\b(?:University|College|School|Hospital|Bank|Labs?|Inc|Ltd|Company|Club|Studio|Council)\b")
_COMMON = (
    STOP_WORDS
    | dates.TRIGGERS
    | KIN
    | frozenset(
        """hi hey hello thanks ok okay yes yeah oh wow well lol also always never still now even got get gets went goes
        came comes made makes said says took takes wants likes loves hates lives works thinks keeps needs knows told
        gave left ate sent found lost won ran bought met like one two home work school college town night least back
        everyone guys good great god christmas dear today""".split()  # noqa: SIM905
    )
)


def _could_be_a_name(word: str) -> bool:
    return word.lower() not in _COMMON and not (word.islower() and word.endswith(("ed", "ing", "ly")))


def names(text: str) -> list[Name]:
    text = text[:READ_CHARS]
    found = ([] if text.islower() else _capitalised(text)) + _introduced(text)
    return list(dict.fromkeys(found + _also_known(text) if found else ()))


def aliased(text: str, words: list[str]) -> list[Name]:
    """Those of `names` that have an alias, at a fraction of the cost."""
    text = text[:READ_CHARS]
    found = [] if _RELATIVES.isdisjoint(words) else [name for name in _introduced(text) if name.alias]
    return found + _also_known(text) if found or "(" in text or "short" in words else found


def _introductions(text: str) -> Iterator[re.Match[str]]:
    end = 0
    for opening in _OPENING.finditer(b" " + text.encode("ascii", "replace").translate(_SPACING)):
        before = _NAME_BEFORE.search(text, max(opening.start() - 40, end), opening.start())
        for start in (before.start(), opening.start()) if before else (opening.start(),):
            if start >= end and (match := _INTRODUCED.match(text, start)):
                end = match.end()
                yield match


def _introduced(text: str) -> list[Name]:
    found = []
    for match in _introductions(text):
        name = match["name"] or match["first"]
        kin = (match["kin"] or match["a_kin"] or match["their_kin"] or "").lower()
        # In text that uses capitals, a word without one is no name; nor is a verb, in "my sister bakes".
        unsure = name.islower() and (not text.islower() or (match["kin"] and not match["link"] and name.endswith("s")))
        if _could_be_a_name(name) and not unsure:
            sort = next((sort for sort in ("project", "place", "organisation") if match[sort]), "person")
            found.append(Name(name, "pet" if kin in PETS else sort, kin))
    return found


def _also_known(text: str) -> list[Name]:
    matches = _ALSO_KNOWN.finditer(text) if _OTHER_NAME.search(text) else ()
    return [Name(m[1], alias=m[2] or m[3]) for m in matches if " or " not in m[0] or m[0].endswith("for short")]


def _capitalised(text: str) -> list[Name]:
    """The first word of a sentence has its capital anyway, so alone it shows nothing."""
    found = []
    for match in _CAPITALISED.finditer(text):
        before = text[max(match.start() - 12, 0) : match.start()]
        parts = match[1].split()
        opens = not before.rstrip(" ") or not (before.rstrip(" ")[-1].isalnum() or before.endswith(", "))
        while parts and not _could_be_a_name(parts[0]):
            parts, opens = parts[1:], False
        if len(parts) > opens:
            name, lead = " ".join(parts), _LEADS.search(before)
            found.append(Name(name, "organisation" if _ORGANISATION.search(name) else (lead and lead.lastgroup) or ""))
    return found


def greeted(text: str, words: list[str]) -> list[str]:
    """What the speaker calls the listener."""
    found = () if _GREETINGS.isdisjoint(words) else _GREETED.findall(text[:200])
    return [name for name in found if _could_be_a_name(name)]
