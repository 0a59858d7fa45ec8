"""Recall's gRPC methods."""

import numpy as np

from anima import limits
from anima.errors import NotFound
from anima.log.v1 import log_pb2 as log
from anima.v1 import memory_pb2 as pb
from anima.v1 import recall_pb2 as api
from anima_recall import filters, replies
from anima_recall.composing import sections
from anima_recall.ranking import ranker
from anima_recall.reading import Reading
from anima_recall.view import View
from anima_spine import paging
from anima_spine.caller import Caller
from anima_spine.events import UNIVERSAL
from anima_spine.service import Runner

NOTED_ITEMS = 3
DEFAULT_HITS = 10
PAGE_BYTES = 2 * 1024 * 1024


class RecallApi:
    def __init__(self, runner: Runner[Reading]) -> None:
        self._runner = runner

    async def recall(self, request: api.RecallRequest, caller: Caller) -> api.RecallResponse:
        view = await View.of(self._runner, request, caller)
        response = view.context(request, await view.hear(request.query, request.now or request.as_of))
        ranked = sorted(
            (item for item in response.items if item.pool in sections.MEMORIES), key=lambda item: -item.score
        )
        if len(ranked) > 1 and not (request.explain or request.as_of):
            await view.note(log.Use(shown=[item.id for item in ranked[:NOTED_ITEMS]]))
        return response

    async def report_reply(self, request: api.ReportReplyRequest, caller: Caller) -> api.ReportReplyResponse:
        view = await View.of(self._runner, request, caller)
        caller.require_memory(view.anima, writing=True)
        limits.check_length(max(len(request.query), len(request.reply)), limits.TEXT_CHARS, "the query or reply")
        limits.check_length(len(request.shown) + len(request.used), limits.REPORTED_IDS, "the list of ids", "ids")
        shown, known = (
            [id for id in dict.fromkeys(ids) if id in view.shelf.rows] for ids in (request.shown, request.used)
        )
        used = list(dict.fromkeys([*known, *replies.used(view.shelf, shown, request.query, request.reply)]))
        await view.note(log.Use(reported=True, shown=shown, used=used))
        return api.ReportReplyResponse(used=used)

    async def search(self, request: api.SearchRequest, caller: Caller) -> api.SearchResponse:
        view = await View.inspected(self._runner, request, caller)
        limit = request.limit if request.HasField("limit") else DEFAULT_HITS
        limits.check_range(limit, 1, limits.SEARCH_HITS, "limit")
        asked = await view.read(request.query, request.now)
        allowed = view.reached(filters.passing(view.shelf, request.filter, filters.CURRENT))
        if not request.filter.tiers:
            allowed &= ~filters.superseded(view.shelf, np.inf)
        derived = allowed & view.shelf["derived"]
        hits = _hits(view, ranker.rank(view.shelf, *asked, allowed & ~derived, ranker.fitted()), limit)
        if len(hits) < limit and derived.any():  # What was said comes before what Cortex made of it.
            hits += _hits(view, ranker.rank(view.shelf, *asked, derived, ranker.fitted()), limit - len(hits))
        return api.SearchResponse(hits=hits, degraded=view.degraded())

    async def list_memories(self, request: api.ListMemoriesRequest, caller: Caller) -> api.ListMemoriesResponse:
        view = await View.inspected(self._runner, request, caller)
        shelf, sign = view.shelf, -1 if request.newest_first else 1
        rows = np.flatnonzero(view.reached(filters.passing(shelf, request.filter, filters.LISTED)))
        times, keys = sign * shelf["at"][rows], sign * shelf["sequence"][rows]
        if last := paging.cursor(request, float, int):
            later = (times > last[0]) | ((times == last[0]) & (keys > last[1]))
            rows, times, keys = rows[later], times[later], keys[later]
        response, size, room = api.ListMemoriesResponse(), paging.size(request), PAGE_BYTES
        near = np.flatnonzero(times <= np.partition(times, size)[size]) if len(rows) > size else np.arange(len(rows))
        for given, index in enumerate(near[np.lexsort((keys[near], times[near]))[:size]], 1):
            response.memories.append(memory := view.memory(rows[index]))
            room -= memory.ByteSize()
            if given < len(rows) and (given == size or room < 0):
                response.next_page_token = paging.token(float(times[index]), int(keys[index]))
                break
        return response

    async def get_history(self, request: api.GetHistoryRequest, caller: Caller) -> api.GetHistoryResponse:
        view = await View.inspected(self._runner, request, caller)
        if (row := view.shelf.rows.get(request.id)) is None:
            raise NotFound("there is no memory with that id")
        return api.GetHistoryResponse(versions=await versions(view, view.memory(row)))

    async def list_strings(self, request: api.ListStringsRequest, caller: Caller) -> api.ListStringsResponse:
        view = await View.inspected(self._runner, request, caller)
        library, threads = view.reading.library, view.shelf.threads
        here = (view.anima.id, view.person)
        shared = {key[2]: ids for key, ids in library.shares.items() if key[:2] == here and len(ids) > 1}
        names, token = paging.by_name(request, threads.keys() | shared.keys(), str)
        response = api.ListStringsResponse(next_page_token=token)
        for name in names:
            animas = sorted(library.animas[id].name for id in shared.get(name, here[:1]) if id in library.animas)
            summary = response.strings.add(name=name, animas=animas)
            if thread := threads.get(name):
                summary.memories = thread.memories
                summary.humans.extend(sorted(+thread.humans))
                summary.last_at = view.shelf.memory(thread.turns[-1][-1]).at if thread.turns else ""
        return response


def _hits(view: View, ranking: ranker.Ranking, limit: int) -> list[api.Hit]:
    places = list(range(min(limit, ranking.found)))
    return [
        api.Hit(memory=view.memory(ranking.rows[place]), score=ranking.scores[place], why=why)
        for place, why in zip(places, ranking.why(places), strict=True)
    ]


async def versions(view: View, current: pb.Memory) -> list[pb.Memory]:
    if current.version == 1:
        return [current]
    reading, scope = view.reading, UNIVERSAL if current.universal else view.anima.id
    await reading.catalog.reach(reading.progress.position)
    earlier = [event for event in await reading.catalog.versions(scope, current.id) if event.version < current.version]
    keyring = reading.keyring.fresh()  # The session keeps no key of an old version.
    await keyring.load(event.key for event in earlier)
    payloads = filter(None, (keyring.open(event, scope) for event in earlier))
    return [*map(pb.Memory.FromString, payloads), current]
