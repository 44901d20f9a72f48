# Every value that adds something to the manifests.
image: registry.example.com/noughts:0.2.0
publicUrl: https://noughts.example.com
secret:
  name: noughts
  extraKeys: [nats, webhook-secret, api-key, moderator-key]
settings:
  max-spectators: 500
  private-rooms: off
  trusted-proxies: [192.0.2.0/24, 198.51.100.0/24]
  blocked-names: /etc/noughts/blocked.txt
env:
  OTEL_SDK_DISABLED: true
  OTEL_TRACES_SAMPLER_ARG: 0.01
configMap: noughts-files
drainSeconds: 5
service:
  type: LoadBalancer
  annotations:
    example.com/internal: "true"
metricsFrom:
  - namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: monitoring
podAnnotations:
  prometheus.io/port: "9464"
podSpec:
  imagePullSecrets:
    - name: registry
