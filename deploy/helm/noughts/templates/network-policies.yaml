{{- $servers := include "noughts.labels" (dict "root" .) -}}
# Calls between the services are not encrypted, and metrics need no key.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-inner
  labels: {{- $servers | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $servers | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels: {{- $servers | nindent 14 }}
    {{- /* A rule with an empty `from` would admit everyone. */}}
    {{- with .Values.metricsFrom }}
    - ports: [{ port: 9464 }]
      from: {{ toJson . }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ .Release.Name }}-gateway
  labels: {{- $servers | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "noughts.labels" (dict "root" . "service" "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
