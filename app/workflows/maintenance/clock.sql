-- name: measure_gap
-- The seconds since the last sweep, which are negative if the clock was set back. The row stays locked.
INSERT INTO webhook_schedule (name, due_at) VALUES ('last sweep', clock_timestamp()) ON CONFLICT DO NOTHING;
SELECT date_part('epoch', clock_timestamp() - due_at) AS seconds FROM webhook_schedule
WHERE name = 'last sweep' FOR UPDATE

-- name: note_downtime
INSERT INTO webhook_downtimes (started_at, ended_at)
SELECT due_at, clock_timestamp() FROM webhook_schedule WHERE name = 'last sweep' ON CONFLICT DO NOTHING;
DELETE FROM webhook_downtimes
WHERE ended_at < (SELECT coalesce(min(failing_since), now()) FROM webhook_lanes)

-- name: note_sweep
UPDATE webhook_schedule SET due_at = clock_timestamp() WHERE name = 'last sweep'

-- name: correct_times
{{correct_lane_times}};
UPDATE webhook_schedule SET due_at = now() WHERE due_at > now() AND name <> 'cleanup';
UPDATE webhook_heartbeats SET seen_at = now() WHERE seen_at > now();
UPDATE webhook_replays SET updated_at = now() WHERE updated_at > now() AND finished_at IS NULL;
UPDATE webhook_erasures SET updated_at = now() WHERE updated_at > now() AND finished_at IS NULL;
INSERT INTO webhook_schedule (name, due_at) VALUES ('clock set back', now()) ON CONFLICT DO NOTHING

-- name: find_lanes_to_correct
-- The row 'clock set back' exists until every lane's deliveries have been brought forward.
SELECT unnest({{lanes_with_work}}) AS id FROM webhook_schedule WHERE name = 'clock set back'

-- name: note_corrected
DELETE FROM webhook_schedule WHERE name = 'clock set back'
