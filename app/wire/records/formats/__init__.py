"""A format says where a record keeps its type, id, time and data. Each module here with a `FORMAT` adds one."""

import importlib
import pkgutil

from app.wire.records.formats.base import Format

_modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _modules if hasattr(module, "FORMAT")}
