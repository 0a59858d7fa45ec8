"""Shelves in this process, with a stand-in encoder whose cosine is the overlap of words."""

import zlib
from datetime import timedelta

import numpy as np

from anima import wire
from anima_recall.composing.compose import Order, compose
from anima_recall.ranking import question, ranker
from anima_recall.shelf import Shelf
from anima_text import passages
from anima_text.language import words
from stack import START

DIMENSIONS = 1021
NOW = START + timedelta(days=400)
_places = {}


def vector(text):
    codes = np.zeros(DIMENSIONS, np.int8)
    for term in words.terms(words.split(text)):
        codes[_places.setdefault(term, len(_places))] = 100
    return codes


def put(shelf, id, text, minute=0, hurried=False, **fields):
    usual = {"kind": "message", "importance": 3, "at": START + timedelta(minutes=minute)}
    if fields.get("kind", "message") == "message":
        usual |= {"string": "kitchen", "speaker": "Sam", "role": "user"}
    shelf.add(wire.memory(id=id, source_id=id, text=text, **usual | fields), zlib.adler32(id.encode()), hurried=hurried)
    shelf.embed(id, np.stack([vector(text[start:end]) for start, end in passages.passages(text)]))


def new_shelf():
    return Shelf(DIMENSIONS)


def recall(shelf, query, budget=1000, string="", explain=False):
    order = Order(shelf["alive"], budget, string, explain)
    return compose(shelf, question.read(query, shelf, NOW), vector(query), order, ranker.fitted())
