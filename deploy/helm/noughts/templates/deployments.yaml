{{- range $service, $replicas := .Values.replicas }}
{{- $it := dict "root" $ "service" $service }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-{{ $service }}
  labels: {{- include "noughts.labels" $it | nindent 4 }}
spec:
  replicas: {{ if $.Values.stopped }}0{{ else }}{{ $replicas }}{{ end }}
  minReadySeconds: {{ $.Values.minReadySeconds }}
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: {{- include "noughts.labels" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "noughts.labels" $it | nindent 8 }}
      {{- with $.Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      {{- include "noughts.pod" $it | nindent 6 }}
      # The process exits at most 5 seconds after its drain.
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 10 }}
      containers:
        - name: noughts
          args:
            - serve
            - {{ $service }}
            {{- include "noughts.flags" $it | trim | nindent 12 }}
          {{- include "noughts.container" $it | nindent 10 }}
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9464 }
          # Nothing answers while a service waits for its database or migrates it.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 900
          # Not /readyz, which fails with the database: a restart would not help.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $.Release.Name }}-{{ $service }}
  labels: {{- include "noughts.labels" $it | nindent 4 }}
spec:
  maxUnavailable: 1
  # Otherwise an outage of the database would block every node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "noughts.labels" $it | nindent 6 }}
{{- end }}
