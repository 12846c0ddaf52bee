"""The names that a release's users may rely on: routes, fields, commands, flags, settings and tasks."""

import json
import re
import subprocess

_TASKS_AND_SETTINGS = """
import json, pydantic_settings, tasks
names = [f"task {name}" for name in tasks.celery.tasks if name.startswith("hooklane.")]
names += [f"setting {name.upper()}" for c in pydantic_settings.BaseSettings.__subclasses__() for name in c.model_fields]
print(json.dumps(names))"""


def _fields(document, schema, path, entered=()):
    """Each member within a JSON Schema, and each value of an enumeration."""
    if (reference := schema.get("$ref")) and reference not in entered:
        target = document["components"]["schemas"][reference.rpartition("/")[2]]
        yield from _fields(document, target, path, (*entered, reference))
    yield from (f"{path}={value}" for value in schema.get("enum", []))
    for name, member in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from _fields(document, member, f"{path}.{name}", entered)
    choices = [choice for keyword in ("anyOf", "oneOf", "allOf") for choice in schema.get(keyword, [])]
    for inner in (*choices, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _fields(document, inner, path, entered)


def _routes(document):
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            names = {f"?{parameter['name']}" for parameter in operation.get("parameters", [])}
            successes = {status: reply for status, reply in operation["responses"].items() if status.startswith("2")}
            for place, message in {"body": operation.get("requestBody", {}), **successes}.items():
                for content in message.get("content", {}).values():
                    names.update(_fields(document, content.get("schema", {}), place))
            yield f"{method.upper()} {path}", sorted(names | set(successes))


def _commands(site):
    for command in re.findall(r"^  (\w[\w-]*)", site.run("--help").stdout.partition("Commands:")[2], re.M):
        options = site.run(command, "--help").stdout.partition("Options:")[2]
        yield f"hooklane {command}", sorted(set(re.findall(r"(?:^  |, |/ )(--?\w[\w-]*)", options, re.M)))


def read_surface(site, python):
    """Lists of names, by what they belong to. `python` is the interpreter in which the site's program is installed."""
    command = [python, "-P", "-c", _TASKS_AND_SETTINGS]
    listed = subprocess.run(command, env=site.env(), capture_output=True, check=True, timeout=120).stdout
    return {**dict(_routes(site.get("/openapi.json"))), **dict(_commands(site)), "names": sorted(json.loads(listed))}
