# promtool test rules deploy/prometheus/rules.test.yml
# Each alert is given one case that must fire, and a near miss that must not.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a worker that is down, but not one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="claimstream", instance="down"}', values: 1 0x9}
      - {series: 'up{job="claimstream", instance="back"}', values: 1 1 1 1 0 0 1}
    alert_rule_test:
      - eval_time: 5m
        alertname: ClaimstreamWorkerDown
        exp_alerts:
          - exp_labels: {severity: warning, job: claimstream, instance: down}
            exp_annotations: {summary: The worker at down does not answer.}

  - name: the one stage that nobody runs
    interval: 1m
    input_series:
      - {series: 'claimstream_consumer_lag_records{stage="segment"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="checkworthiness"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="subjectivity"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="quantities"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="verify-numbers"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="verify-text"}', values: 0 0 stale}
      - {series: 'claimstream_consumer_lag_records{stage="narratives"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="store"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="alerts"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="store-transcripts"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="store-receipts"}', values: 0x10}
      - {series: 'claimstream_consumer_lag_records{stage="store-dead-letters"}', values: 0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: ClaimstreamStageUnattended, exp_alerts: []}
      - eval_time: 10m
        alertname: ClaimstreamStageUnattended
        exp_alerts:
          - exp_labels: {severity: critical, stage: verify-text}
            exp_annotations: {summary: No worker is running verify-text.}

  - name: stalls and outages that last
    interval: 1m
    input_series:
      - {series: 'claimstream_partition_stalled{stage="store", partition="0"}', values: 1x10}
      - {series: 'claimstream_partition_stalled{stage="segment", partition="0"}', values: 0x10}
      - {series: 'claimstream_stage_waiting{stage="store"}', values: 1x10}
      - {series: 'claimstream_stage_waiting{stage="verify-text"}', values: 0 0 0 0 1 1}
      - {series: 'claimstream_kafka_reachable{instance="cut-off"}', values: 0x10}
      - {series: 'claimstream_kafka_reachable{instance="blip"}', values: 1 1 1 1 0 0}
    alert_rule_test:
      - eval_time: 5m
        alertname: ClaimstreamPartitionStalled
        exp_alerts:
          - exp_labels: {severity: critical, stage: store}
            exp_annotations: {summary: "store has records waiting, and is not moving."}
      - eval_time: 5m
        alertname: ClaimstreamWaitingOutOutage
        exp_alerts:
          - exp_labels: {severity: warning, stage: store}
            exp_annotations: {summary: store is waiting for the search server or Kafka.}
      - eval_time: 5m
        alertname: ClaimstreamKafkaUnreachable
        exp_alerts:
          - exp_labels: {severity: critical, instance: cut-off}
            exp_annotations: {summary: The worker at cut-off gets no answer from Kafka.}

  - name: a growing backlog, but not one that is clearing or small
    interval: 1m
    input_series:
      - {series: 'claimstream_consumer_lag_records{stage="verify-text"}', values: 5000+100x40}
      - {series: 'claimstream_records_in_total{stage="verify-text"}', values: 0+600x40}
      - {series: 'claimstream_consumer_lag_records{stage="segment"}', values: 90000-100x40}
      - {series: 'claimstream_records_in_total{stage="segment"}', values: 0+600x40}
      - {series: 'claimstream_consumer_lag_records{stage="store"}', values: 0+1x40}
      - {series: 'claimstream_records_in_total{stage="store"}', values: 0+600x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: ClaimstreamFallingBehind
        exp_alerts:
          - exp_labels: {severity: warning, stage: verify-text}
            exp_annotations: {summary: verify-text cannot keep up.}

  - name: urgent claims that wait, and normal ones only when they near the retention
    interval: 1m
    input_series:
      - {series: 'claimstream_backlog_age_seconds{stage="verify-text", priority="normal"}', values: 0+60x60}
      - {series: 'claimstream_backlog_retention_seconds{stage="verify-text", priority="normal"}', values: 3600x60}
      - {series: 'claimstream_backlog_age_seconds{stage="verify-numbers", priority="urgent"}', values: 2x20 90x40}
      - {series: 'claimstream_backlog_retention_seconds{stage="verify-numbers", priority="urgent"}', values: 3600x60}
    alert_rule_test:
      - {eval_time: 20m, alertname: ClaimstreamUrgentClaimsWaiting, exp_alerts: []}
      - {eval_time: 30m, alertname: ClaimstreamBacklogNearRetention, exp_alerts: []}
      - eval_time: 30m
        alertname: ClaimstreamUrgentClaimsWaiting
        exp_alerts:
          - exp_labels: {severity: warning, stage: verify-numbers}
            exp_annotations: {summary: verify-numbers cannot keep up even with its urgent claims.}
      - eval_time: 40m
        alertname: ClaimstreamBacklogNearRetention
        exp_alerts:
          - exp_labels: {severity: critical, stage: verify-text}
            exp_annotations: {summary: Claims that wait for verify-text are over halfway to being deleted.}

  - name: verdicts that turn slow
    interval: 1m
    input_series:
      - {series: 'claimstream_verdict_latency_seconds_bucket{le="120"}', values: 0+100x30 3080+80x40}
      - {series: 'claimstream_verdict_latency_seconds_bucket{le="300"}', values: 0+100x71}
      - {series: 'claimstream_verdict_latency_seconds_bucket{le="+Inf"}', values: 0+100x71}
    alert_rule_test:
      - {eval_time: 30m, alertname: ClaimstreamSlowVerdicts, exp_alerts: []}
      - eval_time: 60m
        alertname: ClaimstreamSlowVerdicts
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: One verdict in twenty takes over two minutes.}

  - name: many dead letters, but not a small share or a small number
    interval: 1m
    input_series:
      - {series: 'claimstream_dead_letters_total{stage="quantities"}', values: 0+50x20}
      - {series: 'claimstream_records_in_total{stage="quantities"}', values: 0+1000x20}
      - {series: 'claimstream_dead_letters_total{stage="segment"}', values: 0+50x20}
      - {series: 'claimstream_records_in_total{stage="segment"}', values: 0+100000x20}
      - {series: 'claimstream_dead_letters_total{stage="store"}', values: 0x9 1x10}
      - {series: 'claimstream_records_in_total{stage="store"}', values: 0+1x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: ClaimstreamManyDeadLetters
        exp_alerts:
          - exp_labels: {severity: warning, stage: quantities}
            exp_annotations: {summary: quantities sets aside over 1% of its records.}

  - name: loops, but not one rolling upgrade
    interval: 1m
    input_series:
      - {series: 'claimstream_rebalances_total{stage="store"}', values: 0+2x30}
      - {series: 'claimstream_rebalances_total{stage="segment"}', values: 1x14 3 5 7x14}
      - {series: 'process_start_time_seconds{job="claimstream", instance="looping"}', values: 0+60x30}
      - {series: 'process_start_time_seconds{job="claimstream", instance="upgraded"}', values: 0x14 900x15}
    alert_rule_test:
      - eval_time: 25m
        alertname: ClaimstreamRebalanceLoop
        exp_alerts:
          - exp_labels: {severity: warning, stage: store}
            exp_annotations: {summary: The workers of store keep swapping partitions.}
      - eval_time: 25m
        alertname: ClaimstreamWorkerRestarting
        exp_alerts:
          - exp_labels: {severity: critical, job: claimstream, instance: looping}
            exp_annotations: {summary: The worker at looping keeps restarting.}

  - name: failures that go on, but not those that are over
    interval: 1m
    input_series:
      - {series: 'claimstream_alerts_total{outcome="failed"}', values: 0+1x20 20x20}
      - {series: claimstream_alerts_waiting, values: 4x25 0x15}
      - {series: 'claimstream_upkeep_failures_total{task="retention"}', values: 0+1x40}
      - {series: 'claimstream_upkeep_failures_total{task="re-check"}', values: 0x15 1x25}
    alert_rule_test:
      - eval_time: 20m
        alertname: ClaimstreamAlertsUndelivered
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Alerts are waiting, and a receiver has been refusing them."}
      - {eval_time: 35m, alertname: ClaimstreamAlertsUndelivered, exp_alerts: []}
      - eval_time: 20m
        alertname: ClaimstreamUpkeepFailing
        exp_alerts:
          - exp_labels: {severity: warning, task: retention}
            exp_annotations: {summary: Upkeep (retention) keeps failing.}

  - name: sentences in flight, while a paused worker resumes and finishes a batch that another has finished
    interval: 1m
    input_series:
      - {series: 'claimstream_records_out_total{stage="segment", outcome="passed"}', values: "100 100 100"}
      - {series: 'claimstream_records_out_total{stage="checkworthiness", outcome="filtered", instance="a"}', values: "0 0 85"}
      - {series: 'claimstream_records_out_total{stage="checkworthiness", outcome="filtered", instance="b"}', values: "0 81 85"}
      - {series: 'claimstream_records_out_total{stage="verify-text", outcome="judged"}', values: "0 0 15"}
      - {series: 'claimstream_consumer_lag_records{stage="checkworthiness", partition="0", instance="a"}', values: "85 85 stale"}
      - {series: 'claimstream_consumer_lag_records{stage="checkworthiness", partition="0", instance="b"}', values: "_ 4 0"}
      - {series: 'claimstream_consumer_lag_records{stage="verify-text", partition="0"}', values: "10 10 0"}
      - {series: 'claimstream_consumer_lag_records{stage="verify-text", partition="1"}', values: "5 5 0"}
      - {series: 'claimstream_consumer_lag_records{stage="segment", partition="0"}', values: "7 7 7"}
      - {series: 'claimstream_consumer_lag_records{stage="store-receipts", partition="0"}', values: "2 2 2"}
    promql_expr_test:
      - expr: claimstream:sentences_in_flight
        eval_time: 0m
        exp_samples: [{labels: "claimstream:sentences_in_flight", value: 100}]
      - expr: claimstream:sentences_in_flight
        eval_time: 1m
        exp_samples: [{labels: "claimstream:sentences_in_flight", value: 19}]
      - expr: claimstream:sentences_in_flight
        eval_time: 2m
        exp_samples: [{labels: "claimstream:sentences_in_flight", value: 0}]
