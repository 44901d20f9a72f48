{{/* Each template takes a dict of `root`, the chart's context, and `service`. */}}

{{/* Without a service, these select every server of the release. */}}
{{- define "noughts.labels" -}}
app.kubernetes.io/name: noughts
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .service }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{/* The keys of the Secret that a service reads. Without a service, all of them. */}}
{{- define "noughts.secretKeys" -}}
{{- $readers := dict
  "secret" "gateway rooms matchmaking opponent notifier"
  "database-url" "rooms matchmaking notifier"
  "nats" "rooms"
  "nats-creds" "rooms"
  "webhook-secret" "notifier"
  "api-key" "gateway"
  "moderator-key" "gateway" }}
{{- range concat (list "secret" "database-url") (.root.Values.secret.extraKeys | default list) }}
{{- if contains ($.service | default "") (get $readers .) }}
- {{ . }}
{{- end }}
{{- end }}
{{- end }}

{{/* Flags rather than variables, because a misspelt flag fails the check before any pod changes. */}}
{{- define "noughts.flags" -}}
{{- range $name, $value := .root.Values.settings }}
{{- if regexMatch "^(secret|database-url|nats|nats-creds|webhook-secret|api-key|moderator-key)(-file)?$" $name }}
{{- fail (printf "settings.%s would be shown in every pod's arguments; put it in the Secret" $name) }}
{{- else if regexMatch "^(listen|metrics-listen|public-url|drain|rooms|matchmaking|opponent|notifier|tls-cert|tls-key)$" $name }}
{{- fail (printf "the chart decides settings.%s; remove it, and see values.yaml" $name) }}
{{- else if kindIs "slice" $value }}
{{- $value = join "," $value }}
{{- end }}
- {{ printf "--%s=%v" $name $value | quote }}
{{- end }}
{{- end }}

{{/* What the servers' and the check's containers share. */}}
{{- define "noughts.container" -}}
{{- $values := .root.Values }}
{{- if hasSuffix ":latest" $values.image }}
{{- fail "with :latest, a restarted pod could migrate the database under the others; give the image a fixed tag" }}
{{- end -}}
image: {{ required "set image, such as registry.example.com/noughts:0.2.0" $values.image | quote }}
env:
  - name: NOUGHTS_LISTEN
    value: 0.0.0.0:8080
  - name: NOUGHTS_METRICS_LISTEN
    value: 0.0.0.0:9464
  - name: NOUGHTS_PUBLIC_URL
    value: {{ required "set publicUrl, the address that players open" $values.publicUrl | quote }}
  - name: NOUGHTS_DRAIN
    value: {{ $values.drainSeconds }}s
  {{- range list "rooms" "matchmaking" "opponent" "notifier" }}
  - name: NOUGHTS_{{ upper . }}
    value: http://{{ $.root.Release.Name }}-{{ . }}.{{ $.root.Release.Namespace }}.svc:8080
  {{- end }}
  {{- range include "noughts.secretKeys" . | fromYamlArray }}
  - name: NOUGHTS_{{ upper . | replace "-" "_" }}{{ if ne . "nats-creds" }}_FILE{{ end }}
    value: /run/noughts-secrets/{{ . }}
  {{- end }}
  {{- range $name, $value := $values.env }}
  - name: {{ quote $name }}
    value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
  {{- end }}
volumeMounts:
  - { name: secrets, mountPath: /run/noughts-secrets, readOnly: true }
  {{- if $values.configMap }}
  - { name: files, mountPath: /etc/noughts, readOnly: true }
  {{- end }}
resources: {{ toJson $values.resources }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: { drop: [ALL] }
{{- end }}

{{/* What the servers' and the check's pods share. */}}
{{- define "noughts.pod" -}}
{{- $values := .root.Values -}}
automountServiceAccountToken: false
# Kubernetes would add variables such as NOUGHTS_ROOMS_PORT, which look like misspelt settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
volumes:
  - name: secrets
    secret:
      secretName: {{ quote $values.secret.name }}
      defaultMode: 288 # 0440
      items:
        {{- range include "noughts.secretKeys" . | fromYamlArray }}
        - { key: {{ . }}, path: {{ . }} }
        {{- end }}
  {{- with $values.configMap }}
  - name: files
    configMap: { name: {{ quote . }} }
  {{- end }}
{{- with $values.podSpec }}
{{ toYaml . }}
{{- end }}
{{- end }}
