"""The log without its forgotten records, in PostgreSQL. Recall starts from it, and finds old versions in it.

Each row is an event as the log has it, still sealed under its own key.
"""

from collections.abc import AsyncIterator

import asyncpg

from anima.errors import Unavailable
from anima.log.v1 import log_pb2 as log
from anima_recall import hibernating
from anima_spine import events
from anima_spine.events import Entry
from anima_spine.postgres import DOWN, OUTAGES, Projection

PAGE_ROWS = 1_000


class Catalog(Projection):
    name = "catalog_2"
    tables = f"""
        CREATE TABLE events (
            position bigint, place integer, scope text NOT NULL, id text NOT NULL, event bytea NOT NULL,
            PRIMARY KEY (position, place)
        );
        CREATE INDEX ON events USING hash (id);
        {hibernating.TABLE}
    """

    async def apply(self, connection: asyncpg.Connection, entries: list[Entry]) -> None:
        kept, forgotten = [], []
        for entry in entries:
            scope = entry.body.scope
            for place, event in enumerate(entry.body.events[:]):
                if event.name == events.MEMORY_FORGOTTEN:
                    forgotten.append((scope, event.id))
                else:
                    kept.append((entry.position, place, scope, event.id, event.SerializeToString()))
        await connection.copy_records_to_table("events", records=kept)
        await connection.executemany("DELETE FROM events WHERE scope = $1 AND id = $2", forgotten)

    async def everything(self) -> AsyncIterator[list[tuple[str, log.Event]]]:
        """Pages of scopes and events, in the log's order and up to the checkpoint. Call it before `run`."""
        last = (0, 0)
        while rows := await self.connection.fetch(
            "SELECT position, place, scope, event FROM events WHERE (position, place) > ($1, $2) AND position <= $3 "
            "ORDER BY position, place LIMIT $4",
            *(*last, self.progress.position, PAGE_ROWS),
        ):
            last = rows[-1][0], rows[-1][1]
            yield [(scope, log.Event.FromString(event)) for _, _, scope, event in rows]

    async def versions(self, scope: str, id: str) -> list[log.Event]:
        query = "SELECT event FROM events WHERE scope = $1 AND id = $2 ORDER BY position"
        try:
            async with self.turn:
                return [log.Event.FromString(event) for (event,) in await self.connection.fetch(query, scope, id)]
        except OUTAGES:
            raise Unavailable(DOWN) from None
