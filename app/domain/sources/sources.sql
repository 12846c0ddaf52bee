-- name: read_sources
SELECT id, name, topic_pattern, format, type_path, data_path, id_path, franchise_path, store_path, ordering_key_path,
    time_path, type_map, filter, require_franchise, start_at, is_active
FROM webhook_kafka_sources ORDER BY created_at, id

-- name: add_counts
-- Rows are written in one order, so that two bridges cannot deadlock. The counts of a deleted source are dropped.
INSERT INTO webhook_topic_counts AS old (source_id, topic, accepted, skipped, rejected, last_read_at)
SELECT *, now() FROM json_to_recordset(%(rows)s)
    AS r(source_id bigint, topic text, accepted bigint, skipped bigint, rejected bigint)
WHERE source_id = %(built_in_id)s::bigint OR source_id IN (SELECT id FROM webhook_kafka_sources)
ORDER BY source_id, topic
ON CONFLICT (source_id, topic) DO UPDATE
SET accepted = old.accepted + excluded.accepted, skipped = old.skipped + excluded.skipped,
    rejected = old.rejected + excluded.rejected, last_read_at = excluded.last_read_at
