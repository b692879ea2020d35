{{- range $name, $own := .Values.groups }}
{{- $agent := include "visitant.agent" (list $.Release.Name $name) }}
{{- $group := deepCopy $.Values.defaults }}
{{- range $key, $value := deepCopy $own }}
{{- $_ := set $group $key $value }}
{{- end }}
{{- $resources := $group.resources }}
{{- $tag := $.Values.image.tag | default $.Chart.AppVersion }}
{{- if $group.gpu }}
{{- $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}
{{- $tag = print $tag "-cuda" }}
{{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $agent }}
  labels:
    {{- include "visitant.labels" $ | nindent 4 }}
spec:
  # A second replica would announce every visit twice.
  replicas: 1
  # With the default policy, a pod that bad settings keep from starting is never replaced.
  podManagementPolicy: Parallel
  serviceName: {{ $.Release.Name | quote }}
  selector:
    matchLabels:
      {{- include "visitant.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $name | quote }}
  template:
    metadata:
      labels:
        {{- include "visitant.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $name | quote }}
        gpu: {{ $group.gpu | quote }}
      annotations:
        checksum/settings: {{ include "visitant.settings" (list $.Values.settings $group.cameras) | sha256sum | quote }}
    spec:
      automountServiceAccountToken: false
      # Service links would add variables whose names start with VISITANT_.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # The default would make the state readable by the group again at every start.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      {{- range $key := list "nodeSelector" "tolerations" "runtimeClassName" }}
      {{- with get $group $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: agent
          image: {{ printf "%s:%s" $.Values.image.repository $tag | quote }}
          env:
            - name: VISITANT_AGENT
              value: {{ $agent }}
            - name: VISITANT_CONFIG
              value: /etc/visitant/visitant.yaml
            - name: VISITANT_DATABASE_FILE
              value: /etc/visitant/database
            # Empty, so that the settings name the broker and the image does not.
            - name: VISITANT_MQTT
              value: ""
          ports:
            - name: http
              containerPort: 8642
          # Ten minutes, for the first start to download the models.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources: {{ toJson $resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /etc/visitant, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: settings
          projected:
            defaultMode: 288  # 0440
            sources:
              - secret:
                  name: {{ $.Values.secret | quote }}
              - secret:
                  name: {{ $agent }}-settings
        # Uploaded photos pass through here, so it stays off the node's disk.
        - name: tmp
          emptyDir:
            medium: Memory
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $group.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ $group.storageSize | quote }}
{{- end }}
