# docs/operations.md says what to do about each alert.
groups:
  - name: claimstream
    rules:
      - alert: ClaimstreamWorkerDown
        expr: up{job="claimstream"} == 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "The worker at {{ $labels.instance }} does not answer."

      - alert: ClaimstreamStageUnattended
        # A worker exports a partition's lag only while it holds that partition.
        expr: |
          absent(claimstream_consumer_lag_records{stage="segment"})
          or absent(claimstream_consumer_lag_records{stage="checkworthiness"})
          or absent(claimstream_consumer_lag_records{stage="subjectivity"})
          or absent(claimstream_consumer_lag_records{stage="quantities"})
          or absent(claimstream_consumer_lag_records{stage="verify-numbers"})
          or absent(claimstream_consumer_lag_records{stage="verify-text"})
          or absent(claimstream_consumer_lag_records{stage="narratives"})
          or absent(claimstream_consumer_lag_records{stage="store"})
          or absent(claimstream_consumer_lag_records{stage="alerts"})
          or absent(claimstream_consumer_lag_records{stage="store-transcripts"})
          or absent(claimstream_consumer_lag_records{stage="store-receipts"})
          or absent(claimstream_consumer_lag_records{stage="store-dead-letters"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No worker is running {{ $labels.stage }}."

      - alert: ClaimstreamPartitionStalled
        expr: sum by (stage) (claimstream_partition_stalled) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} has records waiting, and is not moving."

      - alert: ClaimstreamKafkaUnreachable
        expr: claimstream_kafka_reachable == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The worker at {{ $labels.instance }} gets no answer from Kafka."

      - alert: ClaimstreamWaitingOutOutage
        expr: max by (stage) (claimstream_stage_waiting) == 1
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} is waiting for the search server or Kafka."

      - alert: ClaimstreamFallingBehind
        # More than five minutes' work is waiting, and it is still growing.
        expr: |
          stage:claimstream_consumer_lag_records:sum > 300 * sum by (stage) (rate(claimstream_records_in_total[10m]))
          and deriv(stage:claimstream_consumer_lag_records:sum[10m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} cannot keep up."

      - alert: ClaimstreamUrgentClaimsWaiting
        expr: max by (stage) (claimstream_backlog_age_seconds{priority="urgent"}) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} cannot keep up even with its urgent claims."

      - alert: ClaimstreamBacklogNearRetention
        expr: max by (stage) (claimstream_backlog_age_seconds / claimstream_backlog_retention_seconds) > 0.5
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Claims that wait for {{ $labels.stage }} are over halfway to being deleted."

      - alert: ClaimstreamSlowVerdicts
        expr: histogram_quantile(0.95, sum by (le) (rate(claimstream_verdict_latency_seconds_bucket[10m]))) > 120
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One verdict in twenty takes over two minutes."

      - alert: ClaimstreamManyDeadLetters
        expr: |
          sum by (stage) (increase(claimstream_dead_letters_total[10m]))
            > 0.01 * sum by (stage) (increase(claimstream_records_in_total[10m]))
          and sum by (stage) (increase(claimstream_dead_letters_total[10m])) >= 10
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} sets aside over 1% of its records."

      - alert: ClaimstreamRebalanceLoop
        expr: max by (stage) (increase(claimstream_rebalances_total[15m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The workers of {{ $labels.stage }} keep swapping partitions."

      - alert: ClaimstreamAlertsUndelivered
        expr: sum(increase(claimstream_alerts_total{outcome="failed"}[2h])) >= 3 and max(claimstream_alerts_waiting) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Alerts are waiting, and a receiver has been refusing them."

      - alert: ClaimstreamUpkeepFailing
        expr: sum by (task) (increase(claimstream_upkeep_failures_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Upkeep ({{ $labels.task }}) keeps failing."

      - alert: ClaimstreamWorkerRestarting
        expr: changes(process_start_time_seconds{job="claimstream"}[30m]) >= 3
        labels: {severity: critical}
        annotations:
          summary: "The worker at {{ $labels.instance }} keeps restarting."

      # A worker that was paused reports its old partitions for a moment, beside their new owner.
      - record: stage:claimstream_consumer_lag_records:sum
        expr: sum by (stage) (min by (stage, partition) (claimstream_consumer_lag_records))

      - record: priority:claimstream_backlog_claims:sum
        expr: sum by (priority) (claimstream_backlog_claims)

      # From Kafka's offsets, not from our counters: those count a batch twice when two workers finish it.
      - record: claimstream:sentences_in_flight
        expr: sum(stage:claimstream_consumer_lag_records:sum{stage!~"segment|store.*|alerts"})
