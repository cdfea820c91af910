# promtool test rules alerts_test.yml
# In each test one subject is in trouble; the others, and the earlier time, must stay quiet.
rule_files: [alerts.yml]

tests:
  - name: an instance that stops answering
    interval: 1m
    input_series:
      - { series: 'up{job="tinyhop", instance="a"}', values: 1 1 0x10 }
      - { series: 'up{job="tinyhop", instance="restarted"}', values: 1 1 1 1 0 1x8 }
    alert_rule_test:
      - { alertname: TinyhopDown, eval_time: 3m }
      - alertname: TinyhopDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: tinyhop, instance: a, service: tinyhop, severity: page }
            exp_annotations: { summary: a does not answer }

  - name: server errors, but not unknown codes or probes
    interval: 1m
    input_series:
      - series: http_server_request_duration_seconds_count{job="tinyhop", http_route="/{code}", http_response_status_code="404"}
        values: 0+950x40
      - series: http_server_request_duration_seconds_count{job="tinyhop", http_route="/readyz", http_response_status_code="503"}
        values: 0+500x40
      - series: http_server_request_duration_seconds_count{job="tinyhop", http_route="/{code}", http_response_status_code="503"}
        values: 0+5x20 150+50x19
    alert_rule_test:
      - { alertname: TinyhopErrors, eval_time: 20m }
      - alertname: TinyhopErrors
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job: tinyhop, service: tinyhop, severity: page }
            exp_annotations: { summary: 5% of requests fail }

  - name: one slow redirect in twenty, then one in five
    interval: 1m
    input_series:
      - series: http_server_request_duration_seconds_bucket{job="tinyhop", http_route="/{code}", le="0.05"}
        values: 0+95x20 1980+80x19
      - series: http_server_request_duration_seconds_bucket{job="tinyhop", http_route="/{code}", le="0.1"}
        values: 0+100x40
      - series: http_server_request_duration_seconds_bucket{job="tinyhop", http_route="/{code}", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - { alertname: TinyhopSlowRedirects, eval_time: 20m }
      - alertname: TinyhopSlowRedirects
        eval_time: 40m
        exp_alerts:
          - exp_labels: { job: tinyhop, service: tinyhop, severity: ticket }
            exp_annotations: { summary: One redirect in ten takes over 50 ms }

  - name: clicks that pile up, and are then dropped
    interval: 1m
    input_series:
      - { series: 'tinyhop_clicks_buffered{instance="a"}', values: 10+100x30 }
      - { series: 'tinyhop_clicks_flushed_total{instance="a"}', values: 7x30 }
      - { series: 'tinyhop_clicks_dropped_total{instance="a"}', values: 0x20 50+50x9 }
      - { series: 'tinyhop_clicks_buffered{instance="busy"}', values: 900x30 }
      - { series: 'tinyhop_clicks_flushed_total{instance="busy"}', values: 0+50000x30 }
      - { series: 'tinyhop_clicks_dropped_total{instance="busy"}', values: 3x30 }
      - { series: 'tinyhop_clicks_buffered{instance="idle"}', values: 0x30 }
      - { series: 'tinyhop_clicks_flushed_total{instance="idle"}', values: 7x30 }
    alert_rule_test:
      - { alertname: TinyhopClicksDropped, eval_time: 15m }
      - alertname: TinyhopClicksNotStored
        eval_time: 15m
        exp_alerts:
          - exp_labels: { instance: a, service: tinyhop, severity: ticket }
            exp_annotations: { summary: a holds clicks that it cannot store }
      - alertname: TinyhopClicksDropped
        eval_time: 22m
        exp_alerts:
          - exp_labels: { instance: a, service: tinyhop, severity: page }
            exp_annotations: { summary: a is losing clicks }

  - name: a segment that is set aside
    interval: 1m
    input_series:
      - series: 'tinyhop_statistics_unreadable_total{instance="a",effect="segment_set_aside"}'
        values: 0x5 1x5
    alert_rule_test:
      - { alertname: TinyhopStatisticsUnreadable, eval_time: 4m }
      - alertname: TinyhopStatisticsUnreadable
        eval_time: 8m
        exp_alerts:
          - exp_labels: { instance: a, service: tinyhop, severity: ticket }
            exp_annotations: { summary: a has met statistics that it cannot read }

  - name: Redis going away
    interval: 1m
    input_series:
      - { series: 'tinyhop_redis_up{instance="a"}', values: 1 0x10 }
    alert_rule_test:
      - { alertname: TinyhopRedisDown, eval_time: 4m }
      - alertname: TinyhopRedisDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { instance: a, service: tinyhop, severity: ticket }
            exp_annotations: { summary: a is working without Redis }

  - name: certificates that are late or missing, but not a short or a new one
    interval: 1m
    input_series:
      - { series: 'tinyhop_certificate_overdue{domain="late", instance="a"}', values: 1x70 }
      - { series: 'tinyhop_certificate_daysleft{domain="late", instance="a"}', values: 12.34x70 }
      - { series: 'tinyhop_certificate_overdue{domain="late", instance="b"}', values: 1x70 }
      - { series: 'tinyhop_certificate_daysleft{domain="late", instance="b"}', values: 12.34x70 }
      - { series: 'tinyhop_certificate_overdue{domain="missing"}', values: 1x70 }
      - { series: 'tinyhop_certificate_daysleft{domain="missing"}', values: 0x70 }
      - { series: 'tinyhop_certificate_overdue{domain="short"}', values: 0x70 }
      - { series: 'tinyhop_certificate_daysleft{domain="short"}', values: 4x70 }
      - { series: 'tinyhop_certificate_overdue{domain="new"}', values: 1x55 0x14 }
      - { series: 'tinyhop_certificate_daysleft{domain="new"}', values: 0x55 90x14 }
    alert_rule_test:
      - { alertname: TinyhopCertificateOverdue, eval_time: 55m }
      - alertname: TinyhopCertificateOverdue
        eval_time: 65m
        exp_alerts:
          - exp_labels: { domain: late, service: tinyhop, severity: ticket }
            exp_annotations: { summary: late has 12.3 days left on its certificate }
          - exp_labels: { domain: missing, service: tinyhop, severity: ticket }
            exp_annotations: { summary: missing has no valid certificate }

  - name: backups that keep failing, but not one that a retry mends
    interval: 1m
    input_series:
      - { series: 'tinyhop_backup_failing{instance="a"}', values: 0 1x40 }
      - { series: 'tinyhop_backup_failing{instance="mended"}', values: 0 1x15 0x25 }
    alert_rule_test:
      - { alertname: TinyhopBackupFailing, eval_time: 15m }
      - alertname: TinyhopBackupFailing
        eval_time: 35m
        exp_alerts:
          - exp_labels: { instance: a, service: tinyhop, severity: ticket }
            exp_annotations: { summary: a cannot make or prune its backups }

  - name: a canary that fails once, then for good, then hangs
    interval: 1m
    input_series:
      - { series: tinyhop_canary_passing, values: 1 0 1 1 1 0x30 }
      - { series: tinyhop_canary_runs_total, values: 1+1x10 11x25 }
    alert_rule_test:
      - { alertname: TinyhopCanaryFailing, eval_time: 1m }
      - { alertname: TinyhopCanarySilent, eval_time: 15m }
      - alertname: TinyhopCanaryFailing
        eval_time: 9m
        exp_alerts:
          - exp_labels: { service: tinyhop, severity: page }
            exp_annotations: { summary: "The canary cannot create, follow, count or delete a link" }
      - alertname: TinyhopCanarySilent
        eval_time: 35m
        exp_alerts:
          - exp_labels: { service: tinyhop, severity: ticket }
            exp_annotations: { summary: The canary is not running }
