"""A client of a schema registry with Confluent's API. It is this package's only I/O."""

import base64
import re
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from uuid import UUID

from app.foundation.phrases import Phrase, PhrasedError
from app.foundation.settings import get_settings
from app.wire.records.schemas.encryption import find_encrypting_rule

SchemaId = int | UUID

_WAIT_SECONDS = 2
"""The caller has other partitions to read, so it waits only this long. The request continues in the background."""
_TIMEOUT_SECONDS = 20
_RETRY_SECONDS = 1
_MAX_SCHEMAS = 10_000
_MAX_REQUESTS = 8
_MAX_REFERENCES = 500
_CONTEXT = re.compile(r":\.[^:]*:")
"""This begins the name of a subject outside the default context."""


class RegistryUnavailable(Exception):
    """The record is not at fault, and must be read again later. The message is a sentence, without secrets."""


class UnknownSchema(PhrasedError):
    """The registry answered, and has no such schema."""


@dataclass(frozen=True)
class Schema:
    """Schemas are compared by their content, so that one which many topics use is compiled once."""

    kind: str
    """`AVRO`, `PROTOBUF` or `JSON`."""
    text: str
    references: dict[str, str] = field(hash=False)
    """These are the texts of all imported schemas, by name. Each comes after its own imports."""
    encrypting_rule: str | None = None
    """The name of the registry's rule by which producers encrypt fields, or the whole value."""


Schemas = Callable[[SchemaId, str], Schema]
"""Takes an id and a subject, since each of a registry's contexts has its own ids. Raises the errors above."""


@dataclass
class _Lookup:
    result: Future[Schema] = field(default_factory=Future)
    started_at: float = field(default_factory=time.monotonic)
    failed_at: float | None = None

    def is_stale(self) -> bool:
        return self.failed_at is not None and time.monotonic() - self.failed_at > _RETRY_SECONDS


def _within_context_of(importer: str, subject: str) -> str:
    """A reference that names no context means that of the schema which holds it."""
    context = _CONTEXT.match(importer)
    return context[0] + subject if context and not _CONTEXT.match(subject) else subject


class Registry:
    """A schema never changes, so it is fetched once. A failure is remembered for a moment."""

    def __init__(self, url: str, username: str | None = None, password: str | None = None) -> None:
        parts = urlsplit(url)
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        username, password = username or unquote(parts.username or ""), password or unquote(parts.password or "")
        login = base64.b64encode(f"{username}:{password}".encode()).decode()  # The library would use Latin-1.
        self._headers = {"Authorization": f"Basic {login}"} if username or password else {}
        self._lookups: OrderedDict[tuple[SchemaId, str], _Lookup] = OrderedDict()
        self._running: list[_Lookup] = []
        self._lock = threading.Lock()

    def __call__(self, schema_id: SchemaId, subject: str) -> Schema:
        wanted = schema_id, subject
        with self._lock:
            lookup = self._lookups.get(wanted)
            if lookup is None or lookup.is_stale():
                lookup = self._start(wanted)
            self._lookups.move_to_end(wanted)
        if not lookup.result.done():
            # The wait counts from the oldest request, so that a hung registry does not cost a wait for each schema.
            wait([lookup.result], self._running[0].started_at + _WAIT_SECONDS - time.monotonic())
        if not lookup.result.done():
            raise self._unavailable("does not answer in time")
        if error := lookup.result.exception():
            raise error.with_traceback(None)
        return lookup.result.result()

    def _start(self, wanted: tuple[SchemaId, str]) -> _Lookup:
        running = [lookup for lookup in self._running if not lookup.result.done()]
        if len(running) >= _MAX_REQUESTS:
            raise self._unavailable("does not answer in time")
        lookup = self._lookups[wanted] = _Lookup()
        self._running = [*running, lookup]
        if len(self._lookups) > _MAX_SCHEMAS:
            self._lookups.popitem(last=False)
        threading.Thread(target=self._look_up, args=(*wanted, lookup), name="schema-registry", daemon=True).start()
        return lookup

    def _look_up(self, schema_id: SchemaId, subject: str, lookup: _Lookup) -> None:
        try:
            lookup.result.set_result(self._fetch(schema_id, subject))
        except Exception as error:
            lookup.failed_at = time.monotonic()
            is_ours = isinstance(error, UnknownSchema | RegistryUnavailable)
            lookup.result.set_exception(error if is_ours else self._unavailable("answers what is not a schema"))

    def _fetch(self, schema_id: SchemaId, subject: str) -> Schema:
        if isinstance(schema_id, UUID):
            return self._fetch_from(f"/schemas/guids/{schema_id}", {})
        with suppress(UnknownSchema):
            return self._fetch_from(f"/schemas/ids/{schema_id}", {"subject": subject})
        # A producer may name its subjects otherwise. Confluent's registry then falls back by itself, but not all do.
        return self._fetch_from(f"/schemas/ids/{schema_id}", {})

    def _fetch_from(self, path: str, query: dict[str, str]) -> Schema:
        found = self._get(path, query)
        kind = found.get("schemaType") or "AVRO"
        # This asks for a compiled descriptor in place of .proto text. For Avro, registries differ on its meaning.
        format = {"format": "serialized"} if kind == "PROTOBUF" else {}
        if format:
            found = self._get(path, query | format)
        references: dict[str, str] = {}
        if kind != "JSON" or found.get("ruleSet"):
            self._add_references(found, format, references, set())
        text = sys.intern(found["schema"])
        return Schema(kind, text, references, find_encrypting_rule(found, kind, [text, *references.values()]))

    def _add_references(self, schema: Any, format: dict[str, str], references: dict[str, str], seen: set[str]) -> None:
        for reference in schema.get("references") or ():
            name = reference["name"]
            if name in seen:
                continue
            seen.add(name)
            if len(seen) > _MAX_REFERENCES:
                raise UnknownSchema(Phrase("registry_too_many_imports", max_imports=_MAX_REFERENCES))
            subject = _within_context_of(schema.get("subject") or "", reference["subject"])
            path = f"/subjects/{quote(subject, safe='')}/versions/{int(reference['version'])}"
            # A subject that was deleted still serves the schemas which import it.
            imported = self._get(path, format | {"deleted": "true"}, name)
            self._add_references(imported | {"subject": subject}, format, references, seen)
            references[name] = sys.intern(imported["schema"])

    def _get(self, path: str, query: dict[str, str], import_name: str | None = None) -> Any:
        import requests  # Only a process that reads a frame loads the library.

        try:
            reply = requests.get(self._url + path, query, headers=self._headers, timeout=_TIMEOUT_SECONDS)
        except OSError as error:
            raise self._unavailable(f"cannot be reached ({type(error).__name__})") from None
        if reply.status_code == HTTPStatus.NOT_FOUND:
            if import_name:
                raise UnknownSchema(Phrase("registry_lacks_import", url=self._url, name=import_name))
            raise UnknownSchema(Phrase("registry_lacks_schema", url=self._url))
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
