"""The graph's gRPC methods."""

import time
from itertools import chain, islice

from anima import limits
from anima.errors import NotFound
from anima.v1 import graph_pb2 as api
from anima.wire import KIND_NAMES
from anima_graph.edges import PREFIX, Edges
from anima_graph.tending import Tending
from anima_spine.caller import Caller
from anima_spine.service import Runner
from anima_spine.tasks import Turns

DEFAULT_NODES = 50
LABEL_CHARS = 120


class GraphApi:
    def __init__(self, runner: Runner[Tending]) -> None:
        self._runner = runner

    async def get_graph(self, request: api.GetGraphRequest, caller: Caller) -> api.GetGraphResponse:
        limits.check_range(request.depth, 0, limits.GRAPH_DEPTH, "depth")
        limits.check_range(request.limit, 0, limits.GRAPH_NODES, "limit")
        limits.check_length(len(request.centre), limits.NAME_CHARS, "centre")
        tending = await self._runner.session_at(request.after)
        await tending.catch_up()
        anima, person = caller.anima(request.anima, tending.web.animas), caller.acting_for(request.person)
        caller.require_memory(anima, writing=False)
        await tending.weave(tending.web.weave(anima.id, person))
        return await _answer(Edges(tending.web, anima.id, person, time.time()), request)

    async def tend(self, request: api.TendRequest, caller: Caller) -> api.TendResponse:
        caller.require_owner("tend the graph")
        await (tending := await self._runner.session()).catch_up()
        scope = caller.anima(request.anima, tending.web.animas).id
        return api.TendResponse(edges=await tending.tend(scope, prune=request.prune, dry_run=request.dry_run))


async def _answer(edges: Edges, request: api.GetGraphRequest) -> api.GetGraphResponse:
    limit, turns, response = request.limit or DEFAULT_NODES, Turns(), api.GetGraphResponse()
    if request.centre:
        if (centre := edges.find(request.centre)) is None:
            raise NotFound("there is no memory with that id, and no entity of that name")
        nodes = await _around(centre, edges, request.depth or 1, limit + 1)
    else:
        named = (PREFIX + name for name in edges.weave.entities.most_spoken_of())
        nodes = list(islice(chain(named, edges.weave.strands), limit + 1))
    for id in nodes[:limit]:
        response.nodes.extend(filter(None, [_node(edges, id)]))
        await turns.take()
    kept, within = dict.fromkeys(node.id for node in response.nodes), dict[tuple[str, str, str], float]()
    for id in kept:
        within |= {edge[:3]: edge[3] for edge in edges.own(id) if edge[0] in kept and edge[1] in kept}
        await turns.take()
    for (source, target, type), weight in within.items():
        response.edges.add(source=source, target=target, type=type, weight=weight)
        await turns.take()
    response.truncated = len(nodes) > limit
    return response


async def _around(centre: str, edges: Edges, depth: int, limit: int) -> list[str]:
    """Step by step; within a step, by the product of the weights on the way."""
    found, frontier, turns = {centre: 1.0}, {centre: 1.0}, Turns()
    for _ in range(depth):
        reached: dict[str, float] = {}
        for node, strength in frontier.items() if len(found) < limit else ():
            for source, target, _, weight in edges.around(node, limit):
                if (other := target if source == node else source) not in found:
                    reached[other] = max(reached.get(other, 0), strength * weight)
                await turns.take()
        frontier = dict(sorted(reached.items(), key=lambda entry: -entry[1])[: limit - len(found)])
        found |= frontier
    return list(found)


def _node(edges: Edges, id: str) -> api.Node | None:
    if strand := edges.weave.strands.get(id):
        memory = strand.memory
        return api.Node(id=id, type=KIND_NAMES[memory.kind], label=memory.text[:LABEL_CHARS], at=memory.at)
    entity = edges.entity(id)
    return api.Node(id=id, type=entity.sort, label=entity.label, aliases=entity.aliases) if entity else None
