apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
  labels:
    {{- include "visitant.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # The console is most wanted when something is wrong.
  publishNotReadyAddresses: true
  selector:
    {{- include "visitant.labels" . | nindent 4 }}
  ports:
    - name: http
      port: 8642
