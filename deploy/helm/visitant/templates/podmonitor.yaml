{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name | quote }}
  labels:
    {{- merge (include "visitant.labels" . | fromYaml) .Values.podMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "visitant.labels" . | nindent 6 }}
  jobLabel: app.kubernetes.io/name
  podTargetLabels: [gpu]
  podMetricsEndpoints:
    - port: http
      relabelings:
        # Unlike its address, a pod's name survives a restart.
        - sourceLabels: [__meta_kubernetes_pod_name]
          targetLabel: instance
{{- end }}
