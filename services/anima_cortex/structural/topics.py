"""Finds what episodes have in common: themes that recur, topics that cluster, and links between two."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from anima.v1 import memory_pb2 as pb
from anima_cortex.work import Work, finding
from anima_text.language import words


@dataclass(frozen=True)
class TopicPolicy:
    # A theme comes up on so many days. A word in more than this share of many episodes is only a habit of speech.
    days: int = 3
    habit_share: float = 0.4
    many: int = 20
    themes: int = 100
    cited: int = 12
    # Two themes belong together if this share of the episodes with either has both.
    overlap: float = 0.2
    # An episode is linked to the one with the most key words in common, among the latest so many with each.
    shared_words: int = 3
    compared: int = 20


POLICY = TopicPolicy()
Episodes = list[pb.Memory]


def recurring(episodes: Sequence[pb.Memory]) -> dict[str, Episodes]:
    """By the word as it was first spelled, the commonest first."""
    found, days = defaultdict[str, Episodes](list), defaultdict[str, set[str]](set)
    spelled, lexicon = dict[str, str](), words.Lexicon()
    for episode in episodes:
        day = episode.at[:10]
        for label in episode.claim.labels[:]:
            if term := lexicon[label]:
                found[word := spelled.setdefault(term, label)].append(episode)
                days[word].add(day)
    most = max(POLICY.habit_share * len(episodes), POLICY.many)
    kept = [word for word, seen in found.items() if len(seen) <= most and len(days[word]) >= POLICY.days]
    return {word: found[word] for word in sorted(kept, key=lambda word: (-len(found[word]), word))[: POLICY.themes]}


async def count_themes(work: Work) -> None:
    wanted = [
        finding("theme", word, f"{word} (seen {len(seen)} times)", [e.id for e in seen[: POLICY.cited]], len(seen))
        for word, seen in recurring(await work.all(form="episode")).items()
    ]
    await work.update("theme", wanted)


async def cluster(work: Work) -> None:
    import networkx

    themes = {word: [e.id for e in seen] for word, seen in recurring(await work.all(form="episode")).items()}
    graph: networkx.Graph[str] = networkx.Graph()
    for one, other in combinations(themes, 2):
        if (overlap := len({*themes[one]} & {*themes[other]}) / len({*themes[one], *themes[other]})) >= POLICY.overlap:
            graph.add_edge(one, other, weight=overlap)
    wanted = []
    for community in networkx.community.louvain_communities(graph, seed=0) if graph else ():
        members = [word for word in themes if word in community]
        seen = Counter(id for word in members for id in themes[word])
        cited = dict.fromkeys([*(themes[word][0] for word in members), *dict(seen.most_common(POLICY.cited))])
        wanted.append(finding("topic", members[0], ", ".join(members), cited, len(seen)))
    await work.update("topic", wanted)


async def link(work: Work) -> None:
    having: defaultdict[str, list[str]] = defaultdict(list)
    wanted = []
    for episode in await work.all(form="episode"):
        shared = defaultdict(list)
        for label in episode.claim.labels:
            for other in having[label][-POLICY.compared :]:
                shared[other].append(label)
            having[label].append(episode.id)
        other, labels = max(shared.items(), key=lambda pair: len(pair[1]), default=("", []))
        if len(labels) >= POLICY.shared_words:
            wanted.append(finding("link", episode.id, f"Twice: {', '.join(labels)}", [other, episode.id]))
    await work.update("link", wanted)
