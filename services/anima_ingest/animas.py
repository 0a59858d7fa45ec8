"""Decisions about an Anima as a whole."""

import re
from datetime import datetime
from urllib.parse import urlsplit

from anima import limits, wire
from anima.errors import Conflict, Invalid
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima.v1 import setup_pb2
from anima_ingest.decide import Draft, copied
from anima_ingest.ledger import Book, Ledger
from anima_spine import events

DEFAULT_POLICY = pb.Policy(memory=True, budget=1_000, max_budget=limits.BUDGET_TOKENS, time_zone="UTC", fleeting_days=7)
SETUP_BYTES = 200_000


def create_anima(ledger: Ledger, id: str, name: str, policy: pb.Policy, now: datetime) -> Draft:
    limits.check_name(name, "the Anima's name")
    if any(anima.name.casefold() == name.strip().casefold() for anima in ledger.animas.values()):
        raise Conflict(f"there is already an Anima named {name!r}")
    anima = pb.Anima(id=id, name=name.strip(), policy=_merged(DEFAULT_POLICY, policy), created_at=now.isoformat())
    return Draft(log.Event(name=events.ANIMA_CREATED, id=id, version=1, domain=log.DOMAIN_SELF), anima)


def set_policy(ledger: Ledger, anima: pb.Anima, change: pb.Policy) -> list[Draft]:
    changed = pb.Anima(id=anima.id, name=anima.name, policy=_merged(anima.policy, change), created_at=anima.created_at)
    version = ledger.books[anima.id].anima_version + 1
    event = log.Event(name=events.ANIMA_CHANGED, id=anima.id, version=version, domain=log.DOMAIN_SELF)
    return [] if changed == anima else [Draft(event, changed)]


def _merged(current: pb.Policy, change: pb.Policy) -> pb.Policy:
    policy = copied(current)
    policy.MergeFrom(change)
    limits.check_range(policy.budget, 0, limits.BUDGET_TOKENS, "budget")
    limits.check_range(policy.max_budget, 0, limits.BUDGET_TOKENS, "max_budget")
    limits.check_range(policy.fleeting_days, 0, 36_500, "fleeting_days")
    limits.check_zone(policy.time_zone)
    return policy


def change_setup(book: Book, id: str, request: setup_pb2.ChangeSetupRequest) -> list[Draft]:
    setup = copied(book.setup)
    for name in request.fields:
        wire.choice(name, setup.DESCRIPTOR.fields_by_name, "a field of the set-up")
        setup.ClearField(name)
    given = {field.name: value for field, value in request.setup.ListFields() if field.name in request.fields}
    setup.MergeFrom(setup_pb2.Setup(**given))
    limits.check_length(setup.ByteSize(), SETUP_BYTES, "the set-up", "bytes")
    for route in _routes(setup):
        route.url = _checked_url(route.url.strip().rstrip("/").removesuffix("/chat/completions"), route.secret)
        route.url += "" if urlsplit(route.url).path else "/v1"
        route.has_secret = bool(route.secret)
        limits.check_name(route.model, "the model's name")
    kept = {(server.name, server.url): server.secret for server in book.setup.tool_servers}
    for server in setup.tool_servers:
        server.secret = server.secret or kept.get((server.name, _checked_url(server.url, "")), "")
        _checked_url(server.url, server.secret)
        if not re.fullmatch("[a-z0-9]{1,20}", server.name) or not server.tools:
            raise Invalid("a tool server needs a name of up to 20 lower-case letters or digits, and its allowed tools")
    limits.check_range(setup.cortex.at_once, 0, limits.MODEL_CALLS, "at_once")
    wire.choice(setup.psyche.expression or "subtle", dict.fromkeys(("off", "subtle", "full")), "expression")
    for name in ("daily_cap", "quiet_from", "quiet_until"):
        limits.check_range(getattr(setup.psyche, name), 0, 24, name)
    for phrase in setup.psyche.hollow_phrases:
        limits.check_name(phrase, "a hollow phrase")
    event = log.Event(name=events.SETUP_CHANGED, id=id, version=1, domain=log.DOMAIN_SELF)
    return [] if setup == book.setup else [Draft(event, setup)]


def _routes(setup: setup_pb2.Setup) -> list[setup_pb2.Route]:
    return [value for _, value in setup.ListFields() if isinstance(value, setup_pb2.Route)]


def _checked_url(text: str, secret: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise Invalid("the URL must be like http://127.0.0.1:11434/v1")
    if url.username is not None or url.query or url.fragment:
        raise Invalid("the URL is shown and logged, so it holds no user, password or query; give a secret")
    if not (secret.isascii() and secret.isprintable()):
        raise Invalid("the secret must be one line of ASCII")
    return text


def without_secrets(setup: setup_pb2.Setup) -> setup_pb2.Setup:
    shown = copied(setup)
    for route in _routes(shown):
        route.secret = ""
    for server in shown.tool_servers:
        server.secret = ""
    shown.notify[:] = [url.partition("://")[0] for url in shown.notify]
    return shown


def reinforce(ledger: Ledger, id: str, spell: log.Reinforcement) -> list[Draft]:
    """A spell that was recorded before, as when its answer was lost, is not recorded again."""
    if spell.scope not in ledger.animas or spell.through_ns <= ledger.books[spell.scope].used_through_ns:
        return []
    return [Draft(log.Event(name=events.MEMORIES_USED, id=id, version=1, domain=log.DOMAIN_MEMORIES), spell)]
