"""The types of destination. Each module or package here that defines `DESTINATION` adds a type."""

import importlib
import pkgutil

from app.wire.destinations.base import Destination

_modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
DESTINATIONS: dict[str, Destination] = {
    module.DESTINATION.name: module.DESTINATION for module in _modules if hasattr(module, "DESTINATION")
}
WEBHOOK = DESTINATIONS["webhook"]
