"""Naming the encodings that Hooklane does not read, so that their records are not just called "not JSON"."""

import re

from app.foundation.phrases import Phrase

_STARTS = (
    # The header's version, whether the rest is compressed, and the UUID of the schema's version.
    (re.compile(rb"\x03[\x00\x05].{16}", re.DOTALL), Phrase("frame_of_glue")),
    (re.compile(rb"\x00{5}(?!\x00{4}).{4}", re.DOTALL), Phrase("frame_with_long_id")),
    (re.compile(rb"\xc3\x01.{8}", re.DOTALL), Phrase("frame_of_single_object")),
    (re.compile(rb"Obj\x01"), Phrase("frame_of_container_file")),
)


def name_foreign_frame(raw: bytes) -> Phrase | None:
    return next((name for start, name in _STARTS if start.match(raw)), None)
