"""Topic patterns. Some would backtrack for hours in the standard library; `regex` can be given a time limit."""

import logging
import math
from functools import lru_cache

import regex

from app.errors import BadValue
from app.foundation.phrases import Phrase

log = logging.getLogger(__name__)

MAX_LENGTH = 1000
_TYPE_GROUP = "type"
_MAX_MATCH_SECONDS = 0.05
_MAX_REPEATS = 100_000
"""Counted repeats are unrolled in memory, and nested ones multiply."""
_MAX_TOPIC_LENGTH = 249
_HARD_TOPICS = [
    (piece * _MAX_TOPIC_LENGTH)[: _MAX_TOPIC_LENGTH - 1] + "-" for piece in ("a", "A", "0", "a.", "a_", "a-")
]
_GLOB = regex.compile(r"(^|\\\.|[\w-])\*")
_LIST = regex.compile(r"\{[\d,]*\}(*SKIP)(*FAIL)|[,;\s]")


@lru_cache(maxsize=2048)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    if math.prod(max(1, int(count)) for count in regex.findall(r"\{(\d+)", pattern)) > _MAX_REPEATS:
        raise BadValue(Phrase("too_many_repeats", limit=_MAX_TOPIC_LENGTH))
    try:
        return regex.compile(pattern)
    except RecursionError:
        raise BadValue(Phrase("pattern_too_deep")) from None
    except regex.error as error:
        hint = "; for any text, write .*" if _GLOB.search(pattern) else ""
        column = (error.pos or 0) + 1  # type: ignore[attr-defined]
        cause = Phrase("text_unreadable", text=str(error), line=1, column=column)
        raise BadValue(Phrase("bad_regular_expression", cause=cause, hint=hint)) from None


def check_pattern(pattern: str) -> str:
    if _LIST.search(pattern):
        raise BadValue(Phrase("separator_in_topic_pattern"))
    compiled = compile_pattern(pattern)
    if misspelt := [name for name in compiled.groupindex if name != _TYPE_GROUP and name.lower() == _TYPE_GROUP]:
        raise BadValue(Phrase("misspelt_type_group", misspelt=misspelt[0], type_group=_TYPE_GROUP))
    try:
        for topic in _HARD_TOPICS:
            compiled.fullmatch(topic, timeout=_MAX_MATCH_SECONDS)
    except (TimeoutError, MemoryError):
        raise BadValue(Phrase("pattern_too_slow")) from None
    return pattern


@lru_cache(maxsize=100_000)
def match_topic(pattern: str, topic: str) -> bool:
    """Match the pattern against the whole name. A pattern that is damaged, or too slow on this name, does not match."""
    try:
        return compile_pattern(pattern).fullmatch(topic, timeout=_MAX_MATCH_SECONDS) is not None
    except (ValueError, TimeoutError, MemoryError) as error:
        log.error("The topic pattern %s cannot be matched against %s: %s", pattern, topic, error)
        return False
