"""The task that sends deliveries."""

from app.foundation import queue
from app.foundation.ids import Kind
from tasks.lifecycle import worker

_MAX_NAMED_ERRORS = 10


class SendsFailed(Exception):
    """Makes Flower show a task as failed. The task is not retried, as each delivery has its own retry schedule."""


@queue.get_celery().task(name=queue.DELIVER, throws=(SendsFailed,))
def deliver(*subscription_ids: str, takes_over: bool = False) -> dict[str, int]:
    """Send what is due on these subscriptions' lanes, and count the sends."""
    lane_ids = [Kind.SUBSCRIPTION.require(text) for text in subscription_ids]
    counts = worker.dispatcher.serve(lane_ids, takes_over=takes_over)
    if counts.failures:
        commonest = reversed(counts.failures.most_common(_MAX_NAMED_ERRORS))
        errors = {Kind.SUBSCRIPTION.show(lane_id): str(kind) for (lane_id, kind), _ in commonest}
        raise SendsFailed({"delivered": counts.delivered, "failed": counts.failures.total(), "errors": errors})
    return {"delivered": counts.delivered} if counts.delivered else {}
