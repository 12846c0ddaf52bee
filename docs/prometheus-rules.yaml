# Example alert rules. They assume a scrape job named hooklane.
groups:
  - name: hooklane
    rules:
      - alert: HooklaneUnreachable
        expr: max(up{job="hooklane"}) == 0
        for: 2m
        annotations:
          summary: The web server is down, or cannot reach PostgreSQL.
      - alert: HooklaneNotScraped
        expr: absent(up{job="hooklane"})
        for: 2m
        annotations:
          summary: Prometheus has no target for Hooklane, so no other rule here can fire.
      - alert: HooklanePartMissing
        # Leave the bridge out, with {part!="bridge"}, if you run without Kafka.
        expr: max by (part) (hooklane_processes) == 0
        for: 2m
        annotations:
          summary: "No {{ $labels.part }} is running."
      - alert: HooklaneStalled
        expr: max by (work) (hooklane_stalled_seconds) > 0
        annotations:
          summary: "No progress on {{ $labels.work }}. Run hooklane doctor for the cause."
      - alert: HooklaneDeliveriesOverdue
        expr: max(hooklane_oldest_due_seconds) > 300
        for: 5m
        annotations:
          summary: A delivery is over five minutes late. Run hooklane doctor.
      - alert: HooklaneKafkaLag
        expr: max(hooklane_kafka_lag) > 10000
        for: 10m
        annotations:
          summary: The bridges are falling behind Kafka.
      - alert: HooklaneTopicHeld
        expr: max by (topic) (hooklane_kafka_held_seconds) > 60
        annotations:
          summary: "{{ $labels.topic }} cannot be read. Run hooklane doctor for the cause."
      - alert: HooklaneRecordsMissed
        expr: max(increase(hooklane_kafka_records_missed_total[10m])) > 0
        annotations:
          summary: Kafka removed records before they were read.
      - alert: HooklaneEventsRejected
        expr: max by (reason) (increase(hooklane_events_rejected_total[10m])) > 0
        annotations:
          summary: "Events are being rejected as {{ $labels.reason }}."
      - alert: HooklaneSubscriptionFailing
        expr: max by (subscription_id, subscriber_name) (hooklane_subscription_failing_seconds) > 3600
        annotations:
          summary: "Every send to {{ $labels.subscriber_name }} has failed for an hour."
      - alert: HooklaneMostSendsFail
        expr: >-
          sum(rate(hooklane_attempts_total{outcome!="delivered"}[10m]))
          / sum(rate(hooklane_attempts_total[10m])) > 0.5
        for: 15m
        annotations:
          summary: More than half of all sends fail.
