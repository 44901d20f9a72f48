{{- /* Stopping must work even while the database is down. */}}
{{- if not .Values.stopped }}
{{- $it := dict "root" . }}
# Runs the new image with the new settings before any pod changes. A failed Job is kept for its log.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-check
  annotations:
    helm.sh/hook: pre-install,pre-upgrade,pre-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 0
  template:
    # Without the servers' labels, or the check would find itself among the running pods.
    spec:
      {{- include "noughts.pod" $it | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: check
          command:
            - sh
            - -c
            - |
              {{- .Files.Get "check.sh" | trim | nindent 14 }}
            - check.sh
          args:
            - {{ .Release.Name }}-pods.{{ .Release.Namespace }}.svc
            {{- include "noughts.flags" $it | trim | nindent 12 }}
          {{- include "noughts.container" $it | nindent 10 }}
{{- end }}
