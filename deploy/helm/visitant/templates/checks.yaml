{{- /* Each agent sees only its own cameras, so this is the one place where a clash can be found. */}}
{{- $owners := dict }}
{{- range $name, $group := .Values.groups }}
{{- range $group.cameras }}
{{- if hasKey $owners .id }}
{{- fail (printf "the camera id %s is used twice, in the groups %s and %s" .id (get $owners .id) $name) }}
{{- end }}
{{- $_ := set $owners .id $name }}
{{- end }}
{{- end }}

{{- range list "agent" "cameras" "database" "database_file" "listen" "state" }}
{{- if hasKey $.Values.settings . }}
{{- fail (printf "remove settings.%s: the chart sets it" .) }}
{{- end }}
{{- end }}
