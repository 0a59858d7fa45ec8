"""`anima graph`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from anima import Anima, Graph, limits
from anima.records import Node
from anima_cli.memories import preview
from anima_cli.options import check_free, counted, show, table, with_anima

commands = click.Group()
SHOWN_NODES = 40
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _name(node: Node) -> str:
    if node.at:
        return f'{node.id} {node.at:%Y-%m-%d} "{preview(node.label, 70)}"'
    return f"{node.label} ({node.type}{''.join(f', also {alias}' for alias in node.aliases)})"


def _tree(graph: Graph) -> Iterator[str]:
    """Each node stands once, under the first that reaches it, with every edge between the two."""
    places = {node.id: place for place, node in enumerate(graph.nodes)}
    between: defaultdict[int, defaultdict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for edge in graph.edges:
        parent, child = sorted((places[edge.source], places[edge.target]))
        if parent != child:
            between[child][parent].append(
                f"{'→' if places[edge.source] == parent else '←'} {edge.type} {edge.weight:.2f}"
            )
    children = defaultdict(list)
    for child, parents in sorted(between.items()):
        children[min(parents)].append(child)

    def branch(place: int, indent: str) -> Iterator[str]:
        for child in children[place]:
            yield f"{indent}{', '.join(between[child][place])}  {_name(graph.nodes[child])}"
            yield from branch(child, indent + "    ")

    yield _name(graph.nodes[0])
    yield from branch(0, "  ")


def _write_graphml(graph: Graph, path: Path) -> None:
    import networkx as nx

    check_free(path, b"<graphml")
    drawn: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for node in graph.nodes:
        label, aliases = (_NOT_XML.sub("\ufffd", text) for text in (node.label, ", ".join(node.aliases)))
        drawn.add_node(node.id, label=label, type=node.type, aliases=aliases, at=node.at.isoformat() if node.at else "")
    for number, edge in enumerate(graph.edges):
        drawn.add_edge(edge.source, edge.target, number, type=edge.type, weight=edge.weight)
    path.touch(mode=0o600)
    with path.open("wb") as file:
        nx.write_graphml(drawn, file)


@commands.command()
@click.argument("centre", default="", metavar="[NAME_OR_ID]")
@click.option("--depth", type=click.IntRange(1, limits.GRAPH_DEPTH), default=1, help="How many steps to go.")
@click.option("--limit", type=click.IntRange(1, limits.GRAPH_NODES), help="The most nodes: 40, or all for --graphml.")
@click.option("--graphml", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file, unencrypted.")
@with_anima
def graph(anima: Anima, centre: str, depth: int, limit: int | None, graphml: Path | None, as_json: bool) -> None:
    """Show what surrounds a person, place or memory. With no name, list the entities most spoken of.

    \b
    anima graph alice --depth 2
    anima graph --graphml memories.graphml
    """
    found = anima.graph(centre, depth=depth, limit=limit or (limits.GRAPH_NODES if graphml else SHOWN_NODES))
    more = ["There are more; --limit sets how many."] * found.truncated
    if graphml:
        _write_graphml(found, graphml)
        written = {"nodes": len(found.nodes), "edges": len(found.edges), "truncated": found.truncated}
        summary = f"Wrote {counted(len(found.nodes), 'node')} and {counted(len(found.edges), 'edge')} to {graphml}."
        show(as_json, written, [summary, *more])
    elif centre:
        show(as_json, found, [*_tree(found), *more])
    else:
        entities = table([(node.label, node.type, ", ".join(node.aliases)) for node in found.nodes if not node.at])
        show(as_json, found, [*entities, *more] if entities else "No one and nothing has been named yet.")
