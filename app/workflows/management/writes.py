"""Writing the creation or the change of subscriptions, and what each means for its lane: one, or many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from app.domain.access.rights import Actor
from app.domain.event_types.codes import covers
from app.domain.lanes.changes import Transition, change_lanes
from app.domain.subscriptions.snapshot import Snapshot
from app.domain.subscriptions.status import why_off
from app.workflows.management.versions import NewVersion, add_versions

_UNFINISHED: frozenset[Transition] = frozenset(("start_unparking", "start_retargeting", "start_narrowing"))


@dataclass
class Write:
    version: NewVersion
    transitions: set[Transition]

    @property
    def needs_settling(self) -> bool:
        """Whether the waiting deliveries must be brought in line after the commit."""
        return bool(self.transitions & _UNFINISHED)


def _is_switched_on(old: Snapshot, new: Snapshot) -> bool:
    """Only the subscription's own switches count here."""
    return bool(why_off(old, is_partner_suspended=False)) and not why_off(new, is_partner_suspended=False)


def _is_narrowed(old: Snapshot, new: Snapshot) -> bool:
    is_kept = all(covers(new.allowed_events, entry) for entry in old.allowed_events)
    return new.partner_id != old.partner_id or (new.has_own_allowed_events and not is_kept)


def transitions_for(old: Snapshot, new: Snapshot, changed: list[str], *, is_repair: bool) -> set[Transition]:
    transitions: set[Transition] = {"clear_problem"}
    if old.destination_key != new.destination_key or "destination" in changed or _is_switched_on(old, new):
        transitions.add("reset_health")
    elif old.circuit_breaker and not new.circuit_breaker:
        transitions.add("lift_hold")
    if old.ordered and not new.ordered:
        transitions.add("start_unparking")
    # The waiting deliveries point at a damaged version, or at a type of destination that the lane no longer serves.
    if is_repair or old.destination_type is not new.destination_type:
        transitions.add("start_retargeting")
    if _is_narrowed(old, new):
        transitions.add("start_narrowing")
    return transitions


def write_all(writes: Sequence[Write], actor: Actor) -> None:
    """The rows that exist must be locked. The caller signals the lanes, and commits."""
    add_versions([write.version for write in writes], actor)
    if len(writes) > 1:  # Workers lock sets of lanes too, so all are locked at once, in their order.
        change_lanes([write.version.row.id for write in writes], "lock_lanes")
    for transition in get_args(Transition):
        rows = [write.version.row for write in writes if transition in write.transitions]
        if transition == "start_retargeting":
            for row in rows:
                change_lanes([row.id], transition, version=row.version_id)
        elif rows:
            change_lanes([row.id for row in rows], transition)
