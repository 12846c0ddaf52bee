from app.foundation import queue
from app.foundation.ids import Kind
from tasks.lifecycle import worker


@queue.get_celery().task(name=queue.DELIVER)
def deliver(*subscription_ids: str) -> dict[str, int]:
    """Send what is due on these subscriptions' lanes. Lanes re-arm themselves, by countdown, for retries."""
    return dict(worker.dispatcher.serve([Kind.SUBSCRIPTION.require(text) for text in subscription_ids]))
