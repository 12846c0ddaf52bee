"""A protocol builds and signs a webhook's request. Each module here that defines `PROTOCOL` adds a protocol."""

import importlib
import pkgutil

from app.wire.protocols.base import Protocol

_modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
PROTOCOLS: dict[str, Protocol] = {
    module.PROTOCOL.name: module.PROTOCOL for module in _modules if hasattr(module, "PROTOCOL")
}
