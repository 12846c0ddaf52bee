"""A protocol builds the request and judges the reply. Each module here with a `PROTOCOL` adds one."""

import importlib
import pkgutil

from app.wire.protocols.base import Protocol

_modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
PROTOCOLS: dict[str, Protocol] = {
    module.PROTOCOL.name: module.PROTOCOL for module in _modules if hasattr(module, "PROTOCOL")
}
