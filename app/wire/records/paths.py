"""A source's JMESPath expressions, compiled for reading many records."""

import re
from typing import Any

from app.foundation import expressions
from app.foundation.expressions.inspection import root_paths
from app.foundation.expressions.syntax import parse as parse_expression
from app.foundation.phrases import Phrase
from app.wire.records.content import Content, parse, write
from app.wire.records.message import PARTS, Message


def _may_read(expression: str, part: str) -> bool:
    if part == "schema":  # It is no part of the record itself, so `@` and `*` leave it out.
        return any(steps and steps[0]["value"] == part for steps in root_paths(parse_expression(expression)))
    return re.search(rf"\b{part}\b|[@*]", expression) is not None


class Path:
    def __init__(self, field: str, expression: str, *, is_inside_value: bool = False) -> None:
        self.label = Phrase("record_path", field=field, expression=expression)
        self.result = Phrase("record_path_result", path=self.label)
        try:
            self._expression = expressions.check_syntax(expression)
        except expressions.ExpressionError as error:
            raise ValueError(f"{field} cannot be used: {error}") from None
        self._is_inside_value = is_inside_value
        # Following names by hand takes a thirtieth of the interpreter's time.
        names = expressions.member_names(expression)
        if names and is_inside_value:
            names = ["value", *names]
        self._names = names if names and names[0] in PARTS else None
        # Only these parts are decoded, so a filter on a header can skip a record whose value is undecodable.
        self._parts = [part for part in PARTS if _may_read(expression, part)]

    def _document(self, message: Message) -> Any:
        return message.value if self._is_inside_value else {part: getattr(message, part) for part in self._parts}

    def evaluate(self, message: Message) -> Any:
        """Raises ExpressionError."""
        if self._names is None:
            return expressions.evaluate(self._expression, self._document(message))
        found = getattr(message, self._names[0])
        for name in self._names[1:]:
            found = found.get(name) if isinstance(found, dict) else None
        return found

    def find(self, message: Message) -> Any:
        """Return None if the expression cannot be applied."""
        try:
            return self.evaluate(message)
        except expressions.ExpressionError:
            return None

    def holds(self, message: Message) -> bool:
        """Raises ExpressionError."""
        return expressions.holds(self._expression, self._document(message))

    def select(self, message: Message) -> Content:
        """Content that is selected by member names alone keeps its bytes. Raises ExpressionError."""
        if self._names is None or self._names[0] != "value":
            return parse(write(self.evaluate(message), self.result), self.result)
        content = message.content
        for name in self._names[1:]:
            content = content.member(name)
        return content
