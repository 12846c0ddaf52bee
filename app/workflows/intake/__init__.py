"""The one way in, for every source: prepare, write, wake.

catalog       the event types and subscriptions, kept in memory
preparing     parses, checks and matches, with no transaction open
writing       stores a prepared batch
confirming    prepares and writes again until the catalog was current
batches       cuts work to size, and sets aside what cannot be stored
requests      events that come by HTTP
records       events that come from Kafka
outbox        events from publishers' own transactions
reprocessing  rejected events, a second time
kafka_offsets where a consumer group started, and records that it missed
publishing    `app.publish` and `app.callback`, which write to the outbox
"""
