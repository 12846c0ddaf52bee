"""A Protobuf schema and its imports, as descriptors."""

import base64
import importlib
import re

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError

from app.wire.records.schemas.registry import Schema

_MAIN_FILE = "hooklane-main.proto"
# A registry has these built in, so a schema imports them without a reference.
_GOOGLE_FILE = re.compile(r"(google/(?:protobuf|type)/\w+)\.proto")
_DECIMAL_FILE = "confluent/type/decimal.proto"
_OLD_DECIMAL_FILE = "confluent/types/decimal.proto"
_OPTIONS_FILE = "confluent/meta.proto"


def _parse(text: str) -> FileDescriptorProto:
    try:
        return FileDescriptorProto.FromString(base64.b64decode(text, validate=True))
    except (ValueError, DecodeError):
        raise ValueError("the registry must answer ?format=serialized with a descriptor, not .proto text") from None


def _decimal_file() -> FileDescriptorProto:
    file = FileDescriptorProto(package="confluent.type", syntax="proto3")
    fields = file.message_type.add(name="Decimal").field
    fields.add(name="value", number=1, type=FieldDescriptorProto.TYPE_BYTES)
    fields.add(name="scale", number=3, type=FieldDescriptorProto.TYPE_INT32)
    return file


def _find_built_in(name: str) -> FileDescriptorProto:
    if name == _DECIMAL_FILE:
        return _decimal_file()
    if name == _OLD_DECIMAL_FILE:
        return FileDescriptorProto(dependency=[_DECIMAL_FILE], public_dependency=[0])
    if name == _OPTIONS_FILE:
        return FileDescriptorProto()  # It declares only options, which decoding does not need.
    if match := _GOOGLE_FILE.fullmatch(name):
        module = importlib.import_module(f"{match[1].replace('/', '.')}_pb2")
        return FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
    raise ValueError(f"it imports {name}, and has no reference to it")


def load_file(schema: Schema) -> FileDescriptor:
    """Load the schema into a pool of its own, since two versions of a schema declare the same names."""
    pool, texts, added = DescriptorPool(), {**schema.references, _MAIN_FILE: schema.text}, set()

    def add(name: str) -> None:
        added.add(name)
        file = _parse(texts[name]) if name in texts else _find_built_in(name)
        file.name = name
        for imported in file.dependency:
            if imported not in added:
                add(imported)
        pool.Add(file)

    add(_MAIN_FILE)
    main: FileDescriptor = pool.FindFileByName(_MAIN_FILE)
    return main
