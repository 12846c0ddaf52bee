"""Warnings about settings that are valid, but probably not what the user meant."""

import re
from collections.abc import Collection

from app.domain.subscriptions.snapshot import Snapshot
from app.foundation.phrases import Phrase

SEVERAL_FRANCHISES = Phrase("several_franchises")


def looks_like_a_list(text: str | None) -> bool:
    return re.search(r"[,;\n]", text or "") is not None


def find_warnings(snapshot: Snapshot, changed: Collection[str]) -> list[Phrase]:
    warnings = [SEVERAL_FRANCHISES] if "franchise_id" in changed and looks_like_a_list(snapshot.franchise_id) else []
    given, used = len(snapshot.retry_backoff or ()), len(snapshot.schedule())
    if given > used and not {"retry_backoff", "max_attempts", "protocol"}.isdisjoint(changed):
        warnings.append(Phrase("waits_unused", attempts=used + 1, used=used, given=given))
    if "transform" in changed and snapshot.transform and snapshot.partner_id:
        warnings.append(Phrase("transform_hides_nothing"))
    return warnings
