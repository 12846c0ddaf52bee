"""A client of a schema registry with Confluent's API. It is this package's only I/O."""

import base64
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from uuid import UUID

from app.foundation.settings import get_settings

SchemaId = int | UUID

_WAIT_SECONDS = 2
"""A caller has other partitions to read. The request goes on without it."""
_TIMEOUT_SECONDS = 20
_RETRY_SECONDS = 1
_MOST_SCHEMAS = 2000
_MOST_REQUESTS = 8
_MOST_REFERENCES = 500


class RegistryUnavailable(Exception):
    """No fault of the record's: read it again later. The message is a sentence, without secrets."""


class UnknownSchema(Exception):
    """The registry answered, and has no such schema."""


@dataclass(frozen=True, eq=False)
class Schema:
    kind: str
    """`AVRO`, `PROTOBUF` or `JSON`."""
    text: str
    references: dict[str, str]
    """The text of all that it imports, by name, each after its own imports."""


Schemas = Callable[[SchemaId], Schema]
"""Raises UnknownSchema or RegistryUnavailable."""


@dataclass
class _Lookup:
    result: Future[Schema] = field(default_factory=Future)
    started_at: float = field(default_factory=time.monotonic)
    failed_at: float | None = None

    def is_stale(self) -> bool:
        return self.failed_at is not None and time.monotonic() - self.failed_at > _RETRY_SECONDS


class Registry:
    """A schema never changes, so it is fetched once. A failure is remembered for a moment."""

    def __init__(self, url: str, username: str | None = None, password: str | None = None) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        username, password = username or unquote(parts.username or ""), password or unquote(parts.password or "")
        login = base64.b64encode(f"{username}:{password}".encode()).decode()  # The library would use Latin-1.
        self._headers = {"Authorization": f"Basic {login}"} if username or password else {}
        self._lookups: OrderedDict[SchemaId, _Lookup] = OrderedDict()
        self._running: list[_Lookup] = []
        self._lock = threading.Lock()

    def __call__(self, schema_id: SchemaId) -> Schema:
        with self._lock:
            lookup = self._lookups.get(schema_id)
            if lookup is None or lookup.is_stale():
                lookup = self._start(schema_id)
            self._lookups.move_to_end(schema_id)
        if not lookup.result.done():
            # From the oldest request, so that a registry which hangs does not cost a wait for each schema.
            wait([lookup.result], self._running[0].started_at + _WAIT_SECONDS - time.monotonic())
        if not lookup.result.done():
            raise self._unavailable("does not answer in time")
        if error := lookup.result.exception():
            raise error.with_traceback(None)
        return lookup.result.result()

    def _start(self, schema_id: SchemaId) -> _Lookup:
        running = [lookup for lookup in self._running if not lookup.result.done()]
        if len(running) >= _MOST_REQUESTS:
            raise self._unavailable("does not answer in time")
        lookup = self._lookups[schema_id] = _Lookup()
        self._running = [*running, lookup]
        if len(self._lookups) > _MOST_SCHEMAS:
            self._lookups.popitem(last=False)
        threading.Thread(target=self._look_up, args=(schema_id, lookup), name="schema-registry", daemon=True).start()
        return lookup

    def _look_up(self, schema_id: SchemaId, lookup: _Lookup) -> None:
        try:
            lookup.result.set_result(self._fetch(schema_id))
        except Exception as error:
            lookup.failed_at = time.monotonic()
            is_ours = isinstance(error, UnknownSchema | RegistryUnavailable)
            lookup.result.set_exception(error if is_ours else self._unavailable("answers what is not a schema"))

    def _fetch(self, schema_id: SchemaId) -> Schema:
        path = f"/schemas/{'guids' if isinstance(schema_id, UUID) else 'ids'}/{schema_id}"
        found = self._get(path)
        kind = found.get("schemaType") or "AVRO"
        # A compiled descriptor, in place of .proto text. For Avro, registries differ on what the parameter means.
        query = "?format=serialized" if kind == "PROTOBUF" else ""
        if query:
            found = self._get(path + query)
        references: dict[str, str] = {}
        if kind != "JSON":
            self._add_references(found, query, references, set())
        return Schema(kind, found["schema"], references)

    def _add_references(self, schema: Any, query: str, references: dict[str, str], seen: set[str]) -> None:
        for reference in schema.get("references") or ():
            if reference["name"] in seen:
                continue
            seen.add(reference["name"])
            if len(seen) > _MOST_REFERENCES:
                raise UnknownSchema(f"it imports more than {_MOST_REFERENCES} others")
            path = f"/subjects/{quote(reference['subject'], safe='')}/versions/{int(reference['version'])}"
            # A subject that was deleted still serves the schemas which import it.
            imported = self._get(f"{path}{query}{'&' if query else '?'}deleted=true", f"its import {reference['name']}")
            self._add_references(imported, query, references, seen)
            references[reference["name"]] = imported["schema"]

    def _get(self, path: str, subject: str = "it") -> Any:
        import requests  # Only a process that meets a frame pays for it.

        try:
            reply = requests.get(self._url + path, headers=self._headers, timeout=_TIMEOUT_SECONDS)
        except OSError as error:
            raise self._unavailable(f"cannot be reached ({type(error).__name__})") from None
        if reply.status_code == HTTPStatus.NOT_FOUND:
            raise UnknownSchema(f"the registry at {self._url} does not know {subject}")
        if reply.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise self._unavailable(
                f"answers {reply.status_code}: check SCHEMA_REGISTRY_USERNAME and SCHEMA_REGISTRY_PASSWORD"
            )
        if reply.status_code != HTTPStatus.OK:
            raise self._unavailable(f"answers {reply.status_code}")
        return reply.json()

    def _unavailable(self, cause: str) -> RegistryUnavailable:
        return RegistryUnavailable(f"The schema registry at {self._url} {cause}.")


@cache
def get_registry() -> Registry | None:
    settings = get_settings()
    if settings.schema_registry_url is None:
        return None
    return Registry(settings.schema_registry_url, settings.schema_registry_username, settings.schema_registry_password)
