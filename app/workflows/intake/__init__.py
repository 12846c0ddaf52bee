"""The one way in, for every source: check, drop repeats, match, insert deliveries, commit, wake."""

from app.workflows.intake.admission import Accepted
from app.workflows.intake.workflows import accept, accept_all, drain_outbox, reprocess, reprocess_all

__all__ = ["Accepted", "accept", "accept_all", "drain_outbox", "reprocess", "reprocess_all"]
