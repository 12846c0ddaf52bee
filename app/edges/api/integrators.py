"""Keeping an integrator's key from acting on a destination that only an admin can manage.

Each function returns the number that it was given, or raises Forbidden.
"""

from app.domain.deliveries.queries import get_delivery
from app.edges.rights import current_caller
from app.workflows.management.subscriptions import check_integrator_may_manage
from app.workflows.replay.requests import get_replay


def managed_subscription(subscription_id: int) -> int:
    if current_caller().is_integrator:
        check_integrator_may_manage(subscription_id)
    return subscription_id


def managed_delivery(delivery_id: int) -> int:
    if current_caller().is_integrator:
        check_integrator_may_manage(get_delivery(delivery_id).subscription_id)
    return delivery_id


def managed_replay(replay_id: int) -> int:
    if current_caller().is_integrator:
        check_integrator_may_manage(get_replay(replay_id).subscription_id)
    return replay_id
