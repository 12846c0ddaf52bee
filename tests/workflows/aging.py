"""Making what is stored older."""

_TIMES = {
    "webhook_events": ["created_at"],
    "webhook_rejected_events": ["created_at"],
    "webhook_queue": ["accepted_at", "created_at"],
    "webhook_history": ["accepted_at", "finished_at"],
    "webhook_attempts": ["accepted_at", "created_at"],
    "webhook_subscriptions": ["created_at", "deleted_at", "switched_off_at"],
}


def let_days_pass(site, days):
    for table, columns in _TIMES.items():
        site.sql(f"UPDATE {table} SET " + ", ".join(f"{name} = {name} - interval '{days} days'" for name in columns))
