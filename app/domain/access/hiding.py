"""Reading the errors that are still stored as sentences. This module goes once they are stored as phrases."""

import re
from typing import Any

from app.foundation.phrases import Phrase, read_catalogue

QUOTING = (
    r"(The transform failed|HTTP 3\d\d|with code|The token server answered HTTP \d+|The proxy refused the request)"
    r"[:, ].+"
)
"""The errors of an attempt that go on to quote an event or a reply. PostgreSQL reads this pattern as well."""


def without_quotes(error: str) -> str:
    return re.sub(QUOTING, r"\1 [hidden]", error, flags=re.DOTALL)


def read_error(text: str) -> Phrase:
    catalogue: Any = read_catalogue()
    if text == catalogue["https_required"]["text"]:
        return Phrase("https_required")
    if found := re.fullmatch(r"Timed out after (\d+) ms while waiting for the reply", text):
        return Phrase("timed_out", ms=int(found[1]), phase=Phrase("waiting_for_reply"))
    if found := re.fullmatch(r"The server wants a client certificate that it trusts: (.*)", text):
        return Phrase("client_certificate_wanted", cause=found[1])
    if found := re.fullmatch(r"Expected HTTP 200 .*?, but got HTTP (\d+) with (.*)", text):
        is_quote = found[2].startswith("code ")
        said = Phrase("mdp_other_code", quote=found[2][5:]) if is_quote else Phrase("uncoded", text=found[2])
        return Phrase("mdp_refused", status=int(found[1]), found=said)
    if found := re.search(QUOTING, text, flags=re.DOTALL):
        return Phrase("uncoded_with_quote", text=text[: found.end(1) + 1], quote=text[found.end(1) + 1 :])
    return Phrase("uncoded", text=text)
