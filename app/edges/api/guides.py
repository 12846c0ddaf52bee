"""The introduction and the examples of an OpenAPI document, which are written in a TOML file."""

from pathlib import Path
from typing import Any, Self

import msgspec


class Guide(msgspec.Struct):
    introduction: str
    bodies: dict[str, dict[str, Any]]
    """An example of each operation's body, by the operation's name."""
    parameters: dict[str, str] = {}
    """An example of each required parameter, by its name."""

    @classmethod
    def read(cls, path: Path) -> Self:
        return msgspec.toml.decode(path.read_bytes(), type=cls)

    def add_examples(self, operation: dict[str, Any]) -> None:
        """Without an example, the docs would make up a body with every field in it, which the API refuses."""
        for parameter in operation["parameters"]:
            if parameter.get("required") and parameter["name"] in self.parameters:
                parameter["example"] = self.parameters[parameter["name"]]
        if operation["operationId"] in self.bodies:
            operation["requestBody"]["content"]["application/json"]["example"] = self.bodies[operation["operationId"]]
