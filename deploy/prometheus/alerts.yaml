groups:
  - name: visitant
    rules:
      - alert: VisitantAgentDown
        expr: up{job="visitant"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      # A paused camera is not up either, but nothing tries to reach it.
      - alert: VisitantCameraDown
        expr: visitant_camera_up == 0 and on (instance, camera) increase(visitant_camera_faults_total[2m]) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No video arrives from {{ $labels.camera }}"

      - alert: VisitantBrokerDown
        expr: visitant_broker_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach its broker"

      - alert: VisitantStoreDown
        expr: visitant_store_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot use its {{ $labels.store }} store"

      - alert: VisitantOutboxGrowing
        expr: min_over_time(visitant_outbox_events[5m]) > 0 and delta(visitant_outbox_events[30m]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Events are piling up on {{ $labels.instance }}"

      - alert: VisitantVisitsDropped
        expr: increase(visitant_visits_dropped_total[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} drops visits from its full {{ $labels.queue }} queue"

      - alert: VisitantOverloaded
        expr: |
          sum by (instance) (rate(visitant_frames_dropped_total{reason!="corrupt"}[5m]))
            / sum by (instance) (rate(visitant_frames_read_total[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} skips over a tenth of its frames to keep up"

      # The agent cannot know that a GPU was meant for it, so its scrape target says so.
      - alert: VisitantGpuNotInUse
        expr: |
          visitant_device{device="cpu", gpu="true"}
            or (visitant_device{device="cpu"} and on (instance) last_over_time(visitant_device{device="cuda"}[1d]))
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} runs its models on the CPU"

      # Against the camera's own past, since a view that is always poor is no news.
      - alert: VisitantUncertainRising
        expr: |
          sum by (camera) (increase(visitant_visits_total{verdict="uncertain"}[1h]))
              / (sum by (camera) (increase(visitant_visits_total[1h])) >= 10)
            - sum by (camera) (increase(visitant_visits_total{verdict="uncertain"}[1d] offset 2h))
              / (sum by (camera) (increase(visitant_visits_total[1d] offset 2h)) >= 10)
          > 0.25
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "More visits than usual end uncertain on {{ $labels.camera }}"
