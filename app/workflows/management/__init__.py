"""What operators and partners do to subscriptions, deliveries, event types and alerts."""
