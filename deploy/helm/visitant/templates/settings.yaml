{{- range $name, $group := .Values.groups }}
---
# A Secret and not a ConfigMap, since a camera's URL may hold its password.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "visitant.agent" (list $.Release.Name $name) }}-settings
  labels:
    {{- include "visitant.labels" $ | nindent 4 }}
data:
  visitant.yaml: {{ include "visitant.settings" (list $.Values.settings $group.cameras) | b64enc | quote }}
{{- end }}
