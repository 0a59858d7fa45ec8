"""The credentials that services use among themselves, generated once."""

import json
import secrets
from pathlib import Path

from anima.home import read_secret, write_private

BYTES = {"installation": 8, "service": 32, "nats": 32, "postgres": 32, "qdrant": 32, "grafana": 16}
# The one file that each stock server needs.
HANDED_OUT = {"nats": "nats.conf", "postgres": "postgres", "qdrant": "qdrant", "grafana": "grafana"}


def hand_out(folder: Path, to: Path) -> None:
    """Gives each server a folder of its own, since the services' credential would fetch any key from the vault.

    Each server runs as another user, so the copy is readable by all who have its volume.
    """
    for server, name in HANDED_OUT.items():
        write_private(copy := to / server / name, (folder / name).read_text())
        copy.chmod(0o644)
        copy.parent.chmod(0o755)


def prepare(folder: Path, routes: str = "") -> None:
    """With `routes`, each NATS server takes its name and its cluster address from the environment."""
    for name, size in BYTES.items():
        if not (folder / name).exists():
            write_private(folder / name, secrets.token_hex(size) + "\n")
    # Without `sync_interval: always`, JetStream acknowledges up to two minutes before it syncs. Without
    # `max_file_store`, it keeps to a share of the room that the disk had at its start, however much is freed since.
    token = read_secret(folder / "nats")
    config = (
        "max_payload: 8MB\n"
        "jetstream { sync_interval: always, max_file_store: 1000TB }\n"
        f'authorization {{ token: "{token}" }}\n'
    )
    if routes:
        urls = json.dumps([f"nats://anima:{token}@{route.strip()}" for route in routes.split(",")])
        config += (
            "server_name: $SERVER_NAME\n"
            "cluster {\n  name: anima\n  listen: $CLUSTER_LISTEN\n  no_advertise: true\n"
            f'  authorization {{ user: anima, password: "{token}" }}\n  routes: {urls}\n}}\n'
        )
    if not (path := folder / "nats.conf").exists() or path.read_text() != config:
        write_private(path, config)
