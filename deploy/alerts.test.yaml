# For `promtool test rules`.
rule_files: [chart/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a sound estate raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="wavegate"}', values: 1x90 }
      - { series: wavegate_ready, values: 0 0 1x88 }
      - { series: wavegate_cluster_connected, values: 1x10 0 1x80 }
      - { series: wavegate_last_analysis_timestamp_seconds, values: 0+60x90 }
      - { series: 'wavegate_unread_kinds{state="forbidden"}', values: 0x90 }
      - { series: wavegate_unit_findings_omitted, values: 0x90 }
      - { series: 'wavegate_unit_findings{unit="a", rule="early-wave", severity="error"}', values: 1 stale }
      - { series: 'wavegate_unit_trouble{unit="a", state="failing"}', values: 1 1 1 stale }
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[90m])
        eval_time: 90m
        exp_samples: []
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="wavegate"}', values: 0x90 }
      - { series: wavegate_ready, values: 0x90 }
      - { series: wavegate_cluster_connected, values: 0x90 }
      - { series: wavegate_last_analysis_timestamp_seconds, values: 0x90 }
      - { series: 'wavegate_unread_kinds{state="forbidden"}', values: 2x90 }
      - { series: wavegate_unit_findings_omitted, values: 7x90 }
      - { series: 'wavegate_unit_findings{unit="a", rule="early-wave", severity="error"}', values: 1x90 }
      - { series: 'wavegate_unit_findings{unit="b", rule="stuck-sync", severity="error"}', values: 1x90 }
      - { series: 'wavegate_unit_findings{rule="unhealthy", severity="warning"}', values: 1x90 }
      - { series: 'wavegate_unit_trouble{unit="b", state="stuck"}', values: 1x90 }
      - { series: 'wavegate_unit_trouble{unit="c", state="rollout-failed"}', values: 1x85 stale }
      - { series: 'wavegate_unit_trouble{unit="c", state="warning"}', values: _x86 1x4 }
    promql_expr_test:
      - expr: count by (alertname, unit) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - { labels: '{alertname="WavegateEarlyWave", unit="a"}', value: 1 }
          - { labels: '{alertname="WavegateUnitFailing", unit="b"}', value: 1 }
          - { labels: '{alertname="WavegateUnitUnwell", unit="c"}', value: 1 }
          - { labels: '{alertname="WavegateClusterUnwell"}', value: 1 }
          - { labels: '{alertname="WavegateTooManyFindings"}', value: 1 }
          - { labels: '{alertname="WavegateDown"}', value: 1 }
          - { labels: '{alertname="WavegateNotReady"}', value: 1 }
          - { labels: '{alertname="WavegateClusterLost"}', value: 1 }
          - { labels: '{alertname="WavegateAnalysisStalled"}', value: 1 }
          - { labels: '{alertname="WavegateKindsForbidden"}', value: 1 }
