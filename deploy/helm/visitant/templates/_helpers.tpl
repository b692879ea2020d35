{{/* The labels of everything in a release. */}}
{{- define "visitant.labels" -}}
app.kubernetes.io/name: visitant
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* An agent's id, and the name of its objects. Takes the release's name and the group's. */}}
{{- define "visitant.agent" -}}
{{- $agent := join "-" . }}
{{- if not (regexMatch "^[a-z][a-z0-9-]{0,51}$" $agent) }}
{{- fail (printf "%s must start with a letter, hold no dot and have at most 52 characters: rename the release or the group" $agent) }}
{{- end }}
{{- $agent }}
{{- end }}

{{/* An agent's settings file. Takes the shared settings and the group's cameras. */}}
{{- define "visitant.settings" -}}
{{- merge (dict "cameras" (last .)) (first .) | toYaml }}
{{- end }}
