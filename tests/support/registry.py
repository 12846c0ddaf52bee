"""A schema registry on loopback, and Confluent's own serializers to write frames against it.

with closing(SchemaRegistry()) as registry:
    value = registry.avro(schema)({"franchise_id": "f-1"})  # Bytes for a site whose settings hold registry.settings.
"""

import base64
import json
import re
import threading
import uuid
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

_NOT_FOUND = 404, {"error_code": 40403, "message": "Schema not found"}
_STORED = ("schema", "schemaType", "references", "metadata", "ruleSet")


def _context_of(subject):
    return re.match(r"(:\.[^:]*:)?", subject)[0]


class SchemaRegistry:
    """It answers the part of Confluent's API that serializers and deserializers use.

    For an outage, set `failure` to a status, or to "hang". `lookups` lists the paths that were read.
    """

    def __init__(self, username=None, password=None):
        self.failure, self.lookups, self.serves_descriptors = None, [], True
        self.insists_on_subject = False
        self._login = username and f"{username}:{password}"
        self._schemas, self._subjects, self._lock = defaultdict(list), {}, threading.Lock()
        self._is_closing = threading.Event()
        registry = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                registry._handle(self)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"SCHEMA_REGISTRY_URL": self.url}
        if username:
            self.settings |= {"SCHEMA_REGISTRY_USERNAME": username, "SCHEMA_REGISTRY_PASSWORD": password}
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._is_closing.set()
        self._server.shutdown()
        self._server.server_close()

    # The server

    def _handle(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        if handler.command == "GET":
            self.lookups.append(handler.path)
        while self.failure == "hang" and not self._is_closing.wait(0.02):
            pass
        with self._lock:
            status, answer = self._refuse(handler.headers) or self._answer(urlsplit(handler.path), body)
        content = json.dumps(answer).encode()
        with suppress(OSError):
            handler.send_response(status)
            handler.send_header("Content-Type", "application/vnd.schemaregistry.v1+json")
            handler.send_header("Content-Length", str(len(content)))
            handler.end_headers()
            handler.wfile.write(content)

    def _refuse(self, headers):
        if isinstance(self.failure, int):
            return self.failure, {"error_code": self.failure, "message": "Out of order"}
        if self._login and headers["Authorization"] != f"Basic {base64.b64encode(self._login.encode()).decode()}":
            return 401, {"error_code": 401, "message": "Unauthorized"}
        return None

    def _answer(self, target, body):
        found = None
        if body and (match := re.fullmatch(r"/subjects/([^/]+)(/versions)?", target.path)):
            return 200, self._register(unquote(match[1]), json.loads(body))
        if match := re.fullmatch(r"/schemas/(id|guid)s/([^/]+)", target.path):
            found = self._find(match[1], match[2], parse_qs(target.query).get("subject", [""])[0])
        elif match := re.fullmatch(r"/subjects/([^/]+)/versions/(\d+)", target.path):
            found = dict(enumerate(self._subjects.get(unquote(match[1]), ()), 1)).get(int(match[2]))
        if found is None:
            return _NOT_FOUND
        wants_descriptor = parse_qs(target.query).get("format") == ["serialized"]
        if found.get("schemaType") == "PROTOBUF" and not (wants_descriptor and self.serves_descriptors):
            return 200, found | {"schema": 'syntax = "proto3";\n// Here a registry prints the file.\n'}
        return 200, found

    def _find(self, field, wanted, subject):
        """As Confluent's server does: under the subject in any context, and else in the default context."""
        for name, versions in sorted(self._subjects.items(), key=lambda item: _context_of(item[0])):
            for schema in versions if subject in (name, name.removeprefix(_context_of(name))) else ():
                if str(schema[field]) == wanted:
                    return schema | {"subject": name}
        if subject and self.insists_on_subject:
            return None
        return next((schema for schema in self._schemas[""] if str(schema[field]) == wanted), None)

    def _register(self, subject, request):
        wanted = {name: request[name] for name in _STORED if request.get(name)}
        if wanted.get("schemaType") == "AVRO":
            del wanted["schemaType"]
        known = self._schemas[_context_of(subject)]
        schema = next((schema for schema in known if wanted.items() <= schema.items()), None)
        if schema is None:
            schema = wanted | {"id": len(known) + 1, "guid": str(uuid.uuid4())}
            known.append(schema)
        versions = self._subjects.setdefault(subject, [])
        if schema not in versions:
            versions.append(schema)
        return schema | {"subject": subject, "version": versions.index(schema) + 1}

    # Producers. Each gives a function from a value to its frame. With a list as `headers`, the schema's id goes there.

    @cached_property
    def _client(self):
        return SchemaRegistryClient({"url": self.url} | ({"basic.auth.user.info": self._login} if self._login else {}))

    def _writer(self, new_serializer, headers, topic=None):
        options = {"subject.name.strategy.type": "TOPIC"}
        if headers is not None:
            options["schema.id.serializer"] = header_schema_id_serializer
        serialize = new_serializer(options)
        context = SerializationContext(topic or f"topic-{uuid.uuid4()}", MessageField.VALUE, headers)
        return lambda value: serialize(value, context)

    def register(self, subject, schema, kind="AVRO", **options):
        """The schema's id. `options` are those of Confluent's Schema, such as `rule_set`."""
        text = schema if kind == "PROTOBUF" else json.dumps(schema)
        return self._client.register_schema(subject, Schema(text, kind, **options))

    def avro(self, schema, imports=(), headers=None, topic=None):
        """`imports` are the named schemas that `schema` refers to. A `topic` such as `:.eu:orders` names a context."""
        references = []
        for imported in imports:
            subject = f"import/{uuid.uuid4()}"
            self.register(subject, imported)
            references.append(SchemaReference(imported["name"], subject, 1))
        whole = Schema(json.dumps(schema), "AVRO", references)
        return self._writer(lambda options: AvroSerializer(self._client, whole, conf=options), headers, topic)

    def protobuf(self, message_class, headers=None):
        return self._writer(lambda options: ProtobufSerializer(message_class, self._client, options), headers)

    def json_schema(self, schema, headers=None):
        return self._writer(lambda options: JSONSerializer(json.dumps(schema), self._client, conf=options), headers)
