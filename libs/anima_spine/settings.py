"""Settings, each from the environment variable ANIMA_<NAME>. The reference is generated from this."""

import ipaddress
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from anima.errors import Invalid
from anima.home import Home, read_secret

# The first that appends a batch of messages atomically.
OLDEST_NATS = (2, 12)
Port = Annotated[int, Field(ge=0, le=65_535)]
Secret = Literal["installation", "service", "nats", "postgres", "qdrant"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ANIMA_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    home: Path = Field(default_factory=lambda: Home.find().path)
    """The one folder that holds an installation's data. It defaults to `~/.local/share/anima`."""
    passphrase_file: Path | None = None
    """Sets the first passphrase, and unlocks, without a prompt."""
    secrets_dir: Path | None = None
    """The credentials that services share. It defaults to `secrets` in the home."""
    health_file: Path | None = None
    """Touched every 10 seconds while the process is healthy, for a container's check."""
    log_format: Literal["text", "json"] = "text"
    """Or `json`: one object a line."""

    host: str = "127.0.0.1"
    """The IP address to listen on. Any but loopback needs TLS or `ANIMA_ALLOW_PLAINTEXT`."""
    grpc_port: Port = 7464
    """0 picks a free one."""
    http_port: Port = 7465
    """Likewise. It serves the page, `/v1`, `/mcp` and `/healthz`."""
    tls_cert: Path | None = None
    """A PEM file, for both ports. Local commands then use a further port on loopback."""
    tls_key: Path | None = None
    """Its key."""
    allow_plaintext: bool = False
    """For use behind a VPN or a reverse proxy."""
    allowed_hosts: str = ""
    """The page's host names, with commas between. `localhost` and IP addresses always work."""

    nats_url: str = ""
    """A server of your own, in place of the embedded one. Give a cluster's three or more, with commas between."""
    nats_routes: str = ""
    """For `anima prepare`: where a cluster's servers reach each other, as `host:port`, with commas between."""
    postgres_url: str = ""
    """Likewise. A URL without a password uses the generated one."""
    qdrant_url: str = ""
    """A Qdrant server for Ghost's neighbour search."""
    vault_address: str = ""
    """For `anima serve`: the vault's gRPC address."""
    address: str = ""
    """For `anima serve`: the address of the whole gRPC API. For commands: another installation's."""

    recall_replicas: Annotated[int, Field(ge=1, le=64)] = 1
    """How many of recall there are. Give every service the same number."""
    replica: Annotated[int, Field(ge=1, le=64)] = 1
    """For `anima serve recall`: which of them this is."""
    idle_seconds: Annotated[float, Field(ge=0)] = 0
    """If set, recall reads an Anima in when it is asked for, and lets it go after so long unused."""

    model: str = "Xenova/all-MiniLM-L6-v2"
    """A Hugging Face name, or a folder."""
    model_file: str = ""
    """The ONNX file inside it."""
    query_prefix: str = ""
    """For models that want one, such as E5."""
    passage_prefix: str = ""
    """Likewise."""
    ghost_threads: Annotated[int, Field(ge=1, le=64)] | None = None
    """Threads that embed, at the lowest priority. It defaults to the cores, up to 4."""
    quiet_seconds: Annotated[float, Field(ge=0.1, le=86_400)] = 300
    """The silence after which Cortex reflects."""

    @model_validator(mode="after")
    def _refuse_unsafe_listening(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("set both ANIMA_TLS_CERT and ANIMA_TLS_KEY, or neither")
        if not (ipaddress.ip_address(self.host).is_loopback or self.tls_cert or self.allow_plaintext):
            raise ValueError(
                f"ANIMA_HOST={self.host} would send memories over the network unencrypted: set ANIMA_TLS_CERT and "
                "ANIMA_TLS_KEY, or ANIMA_ALLOW_PLAINTEXT=true behind a VPN or a reverse proxy"
            )
        if self.replica > self.recall_replicas:
            raise ValueError(f"ANIMA_REPLICA is {self.replica}, but ANIMA_RECALL_REPLICAS is {self.recall_replicas}")
        return self

    @classmethod
    def load(cls) -> Self:
        try:
            return cls(home=Home.find().path)
        except ValidationError as error:
            fault = error.errors()[0]
            name = "".join(f"ANIMA_{str(part).upper()}: " for part in fault["loc"])
            raise Invalid(name + fault["msg"].removeprefix("Value error, ")) from None

    @property
    def encoder(self) -> tuple[str, str, str, str]:
        return self.model, self.model_file, self.query_prefix, self.passage_prefix

    @property
    def nats_servers(self) -> list[str]:
        return [url.strip() for url in self.nats_url.split(",")]

    @property
    def secrets_folder(self) -> Path:
        return self.secrets_dir or self.home / "secrets"

    def secret(self, name: Secret) -> str:
        try:
            return read_secret(self.secrets_folder / name)
        except FileNotFoundError:
            raise Invalid(f"{self.secrets_folder / name} is missing: run `anima prepare` first") from None
