# Prometheus rules. Each alert has a section of the same name in docs/runbook.md.
groups:
  - name: countersign
    rules:
      - alert: GatewayAbsent
        expr: absent(countersign_reviews_pending)
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No review-api replica is reporting.
      - alert: DatabaseUnreachable
        expr: countersign_dependency_up{dependency="database"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach PostgreSQL.'
      - alert: BrokerUnreachable
        expr: countersign_dependency_up{dependency="broker"} == 0
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot reach NATS.'
      - alert: RequestsFailing
        expr: >-
          sum(rate(countersign_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum(rate(countersign_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests get a 5xx.'
      - alert: AppendsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(countersign_append_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in a hundred takes over {{ $value | humanizeDuration }}.
      - alert: ConsumerBehind
        expr: max by (consumer) (min_over_time(countersign_consumer_lag_events[5m])) > 10000
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.consumer }} is {{ $value }} events behind.'
      - alert: ConsumerStopped
        expr: >-
          max by (consumer) (min_over_time(countersign_consumer_lag_events[2m])) > 0
          and max by (consumer) (changes(countersign_consumer_position[2m])) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.consumer }} has events to handle and is not moving.'
      - alert: StreamsParked
        expr: max by (consumer) (countersign_parked_streams) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.consumer }} has set {{ $value }} streams aside.'
      - alert: TimersOverdue
        expr: max by (kind) (countersign_timer_overdue_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A {{ $labels.kind }} timer has been due for {{ $value | humanizeDuration }}.
      - alert: CallbackUndelivered
        expr: max(countersign_oldest_undelivered_seconds) > 900
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A delivery has been pending for {{ $value | humanizeDuration }}.
      - alert: AttemptsFailing
        expr: >-
          sum by (profile) (rate(countersign_delivery_attempt_duration_seconds_count{result!="delivered"}[10m]))
          / sum by (profile) (rate(countersign_delivery_attempt_duration_seconds_count[10m])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of {{ $labels.profile }} attempts fail.'
      - alert: ReviewWaiting
        expr: max(countersign_oldest_pending_review_seconds) > 86400
        for: 10m
        labels: { severity: info }
        annotations:
          summary: A review has waited {{ $value | humanizeDuration }} for an answer.
