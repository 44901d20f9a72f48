{{- range $service, $_ := .Values.replicas }}
{{- $it := dict "root" $ "service" $service }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ $service }}
  labels: {{- include "noughts.labels" $it | nindent 4 }}
  {{- if and (eq $service "gateway") $.Values.service.annotations }}
  annotations: {{ toJson $.Values.service.annotations }}
  {{- end }}
spec:
  {{- if eq $service "gateway" }}
  type: {{ $.Values.service.type }}
  {{- else }}
  # Callers probe each replica themselves, far sooner than DNS could tell them of a start or a
  # recovery. So every pod is listed, and a draining one serves while its successor is found.
  clusterIP: None
  publishNotReadyAddresses: true
  {{- end }}
  selector: {{- include "noughts.labels" $it | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
{{- end }}
---
# Lists every pod until it has exited, for the check before an upgrade and for scrapers.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-pods
  labels: {{- include "noughts.labels" (dict "root" .) | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "noughts.labels" (dict "root" .) | nindent 4 }}
  ports:
    - { name: metrics, port: 9464, targetPort: metrics }
