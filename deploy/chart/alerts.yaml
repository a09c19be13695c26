groups:
  - name: wavegate-estate
    rules:
      - alert: WavegateEarlyWave
        expr: sum by (namespace, job, destination, project, unit) (wavegate_unit_findings{rule="early-wave", severity="error"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A wave of {{ $labels.unit }} went ahead of an operator that is not ready.
          description: Open the unit in Wavegate for the operator and its root cause.
      - alert: WavegateUnitFailing
        expr: sum by (namespace, job, destination, project, unit, rule) (wavegate_unit_findings{rule!="early-wave", severity="error"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.unit }} has had the error {{ $labels.rule }} for 10 minutes."
          description: Open the unit in Wavegate for the cause and what to do.
      - alert: WavegateUnitUnwell
        expr: >-
          max by (namespace, job, destination, project, unit) (wavegate_unit_trouble)
          unless on (namespace, job, unit) wavegate_unit_findings{severity="error"}
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.unit }} has needed attention for 10 minutes."
          description: Open the unit in Wavegate for the cause and what to do.
      - alert: WavegateClusterUnwell
        expr: sum by (namespace, job, rule) (wavegate_unit_findings{unit="", severity="warning"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Something that no unit installs has had the warning {{ $labels.rule }} for 10 minutes.
          description: Wavegate's overview has the cause.
      - alert: WavegateTooManyFindings
        expr: wavegate_unit_findings_omitted > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: So much is wrong that some errors get no alert by their rule.
          description: Wavegate's overview ranks the causes by what they hold up.
  - name: wavegate-itself
    rules:
      - alert: WavegateDown
        expr: up{job=~".*wavegate.*"} == 0 or absent(up{job=~".*wavegate.*"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Wavegate gives no metrics, so its other alerts cannot fire.
          description: Look at its Pod, and at the token that Prometheus sends.
      - alert: WavegateNotReady
        expr: wavegate_ready == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Wavegate has not finished reading the estate, so it reports no findings.
          description: Its dashboard says what it is waiting for.
      - alert: WavegateClusterLost
        expr: wavegate_cluster_connected == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Wavegate cannot reach {{ $labels.destination }}, so its findings there are old.
          description: Its dashboard gives the cause.
      - alert: WavegateAnalysisStalled
        expr: timestamp(wavegate_last_analysis_timestamp_seconds) - wavegate_last_analysis_timestamp_seconds > 120
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Wavegate's analysis has stopped, so all its findings are old.
          description: Look at its log.
      - alert: WavegateKindsForbidden
        expr: wavegate_unread_kinds{state="forbidden"} > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: Wavegate may not read some kinds on {{ $labels.destination }}, so their readiness is unknown.
          description: The command wavegate rbac prints the role that it needs.
