# docs/operations.md says what to do about each alert.
groups:
  - name: tinyhop
    rules:
      - alert: TinyhopDown
        expr: up{job="tinyhop"} == 0
        for: 2m
        labels: { service: tinyhop, severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: TinyhopErrors
        expr: |
          sum by (job) (rate(http_server_request_duration_seconds_count{
            job="tinyhop", http_route!~"/healthz|/readyz|/metrics", http_response_status_code=~"5.."}[5m]))
          /
          sum by (job) (rate(http_server_request_duration_seconds_count{
            job="tinyhop", http_route!~"/healthz|/readyz|/metrics"}[5m]))
          > 0.01
        for: 5m
        labels: { service: tinyhop, severity: page }
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests fail"

      - alert: TinyhopSlowRedirects
        expr: |
          histogram_quantile(0.9, sum by (job, le) (rate(http_server_request_duration_seconds_bucket{
            job="tinyhop", http_route="/{code}"}[5m])))
          > 0.05
        for: 10m
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: One redirect in ten takes over 50 ms

      - alert: TinyhopClicksNotStored
        expr: |
          min_over_time(tinyhop_clicks_buffered[5m]) > 0
          and increase(tinyhop_clicks_flushed_total[5m]) == 0
        for: 5m
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} holds clicks that it cannot store"

      - alert: TinyhopClicksDropped
        expr: increase(tinyhop_clicks_dropped_total[10m]) > 0
        labels: { service: tinyhop, severity: page }
        annotations:
          summary: "{{ $labels.instance }} is losing clicks"

      - alert: TinyhopStatisticsUnreadable
        expr: sum by (instance) (increase(tinyhop_statistics_unreadable_total[1h])) > 0
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} has met statistics that it cannot read"

      - alert: TinyhopRedisDown
        expr: tinyhop_redis_up == 0
        for: 5m
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} is working without Redis"

      # The hour gives a new domain time for its DNS record. A fleet raises one alert for a domain.
      - alert: TinyhopCertificateOverdue
        expr: |
          min by (domain) (tinyhop_certificate_daysleft and tinyhop_certificate_overdue == 1)
        for: 1h
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: >-
            {{ $labels.domain }} has
            {{ if gt $value 0.0 }}{{ printf "%.1f" $value }} days left on its{{ else }}no valid{{ end }}
            certificate

      # A failed backup is tried again four times within this wait.
      - alert: TinyhopBackupFailing
        expr: tinyhop_backup_failing == 1
        for: 30m
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: "{{ $labels.instance }} cannot make or prune its backups"

      - alert: TinyhopCanaryFailing
        expr: tinyhop_canary_passing == 0
        for: 3m
        labels: { service: tinyhop, severity: page }
        annotations:
          summary: The canary cannot create, follow, count or delete a link

      - alert: TinyhopCanarySilent
        expr: up{job="tinyhop-canary"} == 0 or increase(tinyhop_canary_runs_total[15m]) == 0
        for: 5m
        labels: { service: tinyhop, severity: ticket }
        annotations:
          summary: The canary is not running
