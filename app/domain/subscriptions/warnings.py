"""Warnings about settings that are valid, but probably not what the user meant."""

import re
from collections.abc import Collection

from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.phrases import Phrase

SEVERAL_FRANCHISES = Phrase("several_franchises")
_TRANSFORM_HIDES_NOTHING = (
    "A transform applies to this subscription alone. To hide a field from all of the partner's endpoints, "
    "set the partner's hidden fields."
)


def looks_like_a_list(text: str | None) -> bool:
    return re.search(r"[,;\n]", text or "") is not None


def find_warnings(snapshot: Snapshot, changed: Collection[str]) -> list[str]:
    warnings = (
        [str(SEVERAL_FRANCHISES)] if "franchise_id" in changed and looks_like_a_list(snapshot.franchise_id) else []
    )
    given, used = len(snapshot.retry_backoff or ()), len(snapshot.schedule())
    if given > used and not {"retry_backoff", "max_attempts", "protocol"}.isdisjoint(changed):
        warnings.append(f"With at most {used + 1} attempts, only {used} of the {given} waits are used.")
    if "transform" in changed and snapshot.transform and snapshot.partner_id:
        warnings.append(_TRANSFORM_HIDES_NOTHING)
    return warnings
