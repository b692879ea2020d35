# promtool's tests of the alert rules. Each has series that must fire, and near misses that must not.
rule_files: [../../deploy/prometheus/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: an outage fires, and a short one or a pause does not
    interval: 1m
    input_series:
      - {series: 'up{job="visitant", instance="a"}', values: 1 0 1 1 0x9}
      - {series: 'up{job="other", instance="b"}', values: 0x13}
      - {series: 'visitant_camera_up{camera="door"}', values: 1 0 1 1 0x9}
      - {series: 'visitant_camera_faults_total{camera="door", cause="closed"}', values: 0 1 1 1 2+20x9}
      - {series: 'visitant_camera_up{camera="paused"}', values: 0x13}
      - {series: 'visitant_camera_faults_total{camera="paused", cause="closed"}', values: 3x13}
      - {series: 'visitant_broker_up{instance="a"}', values: 1 0 1 1 0x9}
      - {series: 'visitant_store_up{instance="a", store="history"}', values: 1 0 1 1 0x9}
    alert_rule_test:
      - {eval_time: 1m, alertname: VisitantAgentDown}
      - {eval_time: 1m, alertname: VisitantCameraDown}
      - {eval_time: 1m, alertname: VisitantBrokerDown}
      - {eval_time: 1m, alertname: VisitantStoreDown}
      - eval_time: 6m
        alertname: VisitantAgentDown
        exp_alerts:
          - exp_labels: {severity: critical, job: visitant, instance: a}
            exp_annotations: {summary: a does not answer}
      - eval_time: 6m
        alertname: VisitantCameraDown
        exp_alerts:
          - exp_labels: {severity: critical, camera: door}
            exp_annotations: {summary: No video arrives from door}
      - eval_time: 6m
        alertname: VisitantBrokerDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a cannot reach its broker}
      - eval_time: 6m
        alertname: VisitantStoreDown
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, store: history}
            exp_annotations: {summary: a cannot use its history store}

  - name: an outbox that grows fires, and one that drains or keeps emptying does not
    interval: 1m
    input_series:
      - {series: 'visitant_outbox_events{instance="growing"}', values: 0+3x20}
      - {series: 'visitant_outbox_events{instance="draining"}', values: 900-10x20}
      - {series: 'visitant_outbox_events{instance="busy"}', values: 0 1 2 0 1 2 3 0 1 2 0 1 2 0 3 4 0 5 6 7 8}
    alert_rule_test:
      - {eval_time: 8m, alertname: VisitantOutboxGrowing}
      - eval_time: 20m
        alertname: VisitantOutboxGrowing
        exp_alerts:
          - exp_labels: {severity: warning, instance: growing}
            exp_annotations: {summary: Events are piling up on growing}

  - name: a dropped visit fires at once, and clears
    interval: 1m
    input_series:
      - {series: 'visitant_visits_dropped_total{instance="a", queue="outbox"}', values: 0x4 1x30}
      - {series: 'visitant_visits_dropped_total{instance="a", queue="history"}', values: 7x35}
    alert_rule_test:
      - eval_time: 5m
        alertname: VisitantVisitsDropped
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, queue: outbox}
            exp_annotations: {summary: a drops visits from its full outbox queue}
      - {eval_time: 25m, alertname: VisitantVisitsDropped}

  - name: skipping many frames fires, and damaged frames or a few skipped ones do not
    interval: 1m
    input_series:
      - {series: 'visitant_frames_read_total{instance="slow"}', values: 0+1000x20}
      - {series: 'visitant_frames_dropped_total{instance="slow", reason="unanalysed"}', values: 0+80x20}
      - {series: 'visitant_frames_dropped_total{instance="slow", reason="undecoded"}', values: 0+80x20}
      - {series: 'visitant_frames_read_total{instance="fine"}', values: 0+1000x20}
      - {series: 'visitant_frames_dropped_total{instance="fine", reason="unanalysed"}', values: 0+50x20}
      - {series: 'visitant_frames_dropped_total{instance="fine", reason="corrupt"}', values: 0+500x20}
    alert_rule_test:
      - {eval_time: 8m, alertname: VisitantOverloaded}
      - eval_time: 20m
        alertname: VisitantOverloaded
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow}
            exp_annotations: {summary: slow skips over a tenth of its frames to keep up}

  - name: the CPU fires where a GPU is expected or was in use, and nowhere else
    interval: 1m
    input_series:
      - {series: 'visitant_device{instance="never", device="cpu", gpu="true"}', values: 1x30}
      - {series: 'visitant_device{instance="lost", device="cuda"}', values: 1x9 stale}
      - {series: 'visitant_device{instance="lost", device="cpu"}', values: _x10 1x20}
      - {series: 'visitant_device{instance="working", device="cuda", gpu="true"}', values: 1x30}
      - {series: 'visitant_device{instance="plain", device="cpu"}', values: 1x30}
    alert_rule_test:
      - {eval_time: 3m, alertname: VisitantGpuNotInUse}
      - eval_time: 30m
        alertname: VisitantGpuNotInUse
        exp_alerts:
          - exp_labels: {severity: warning, instance: never, device: cpu, gpu: "true"}
            exp_annotations: {summary: never runs its models on the CPU}
          - exp_labels: {severity: warning, instance: lost, device: cpu}
            exp_annotations: {summary: lost runs its models on the CPU}

  - name: a camera that gets worse fires, and one that was always poor or has few visits does not
    interval: 5m
    input_series:
      - {series: 'visitant_visits_total{camera="smeared", verdict="known"}', values: 0+9x72 650+2x24}
      - {series: 'visitant_visits_total{camera="smeared", verdict="uncertain"}', values: 0+1x72 80+8x24}
      - {series: 'visitant_visits_total{camera="far", verdict="known"}', values: 0+2x97}
      - {series: 'visitant_visits_total{camera="far", verdict="uncertain"}', values: 0+8x97}
      - {series: 'visitant_visits_total{camera="quiet", verdict="known"}', values: 0+1x72 72x24}
      - {series: 'visitant_visits_total{camera="quiet", verdict="uncertain"}', values: 0x72 0+0.5x24}
    alert_rule_test:
      - {eval_time: 6h, alertname: VisitantUncertainRising}
      - eval_time: 8h
        alertname: VisitantUncertainRising
        exp_alerts:
          - exp_labels: {severity: warning, camera: smeared}
            exp_annotations: {summary: More visits than usual end uncertain on smeared}
