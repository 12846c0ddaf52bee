"""Moving the times of what is stored."""

_TIMES = {
    "webhook_events": ["created_at"],
    "webhook_rejected_events": ["created_at"],
    "webhook_queue": ["accepted_at", "created_at"],
    "webhook_history": ["accepted_at", "finished_at"],
    "webhook_attempts": ["accepted_at", "created_at"],
    "webhook_subscriptions": ["created_at", "deleted_at", "switched_off_at"],
}

# To a clock that has stepped back ten minutes, everything that is stored lies ten minutes later.
STEP_THE_CLOCK_BACK = """
    UPDATE webhook_schedule SET due_at = due_at + {step} WHERE name = 'last sweep';
    LOCK webhook_lanes IN EXCLUSIVE MODE;
    UPDATE webhook_queue SET next_attempt_at = next_attempt_at + {step};
    UPDATE webhook_attempts SET created_at = created_at + {step}, next_attempt_at = next_attempt_at + {step};
    UPDATE webhook_lanes
    SET held_until = held_until + {step}, last_failure_at = last_failure_at + {step}, armed_for = armed_for + {step},
        woken_at = woken_at + {step}, lease_expires_at = lease_expires_at + {step}""".format(step="interval '10 min'")


def let_days_pass(site, days):
    for table, columns in _TIMES.items():
        site.sql(f"UPDATE {table} SET " + ", ".join(f"{name} = {name} - interval '{days} days'" for name in columns))
