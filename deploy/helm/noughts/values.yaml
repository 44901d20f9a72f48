# Required: an image built from the Dockerfile, such as registry.example.com/noughts:0.2.0.
# Never reuse a tag: a pod that pulled a new release by itself could migrate the database.
image: ""
# Required: the address that players open, such as https://noughts.example.com.
publicUrl: ""

secret:
  # An existing Secret with the keys `secret` and `database-url`.
  name: noughts
  # Its other keys: any of nats, nats-creds, webhook-secret, api-key and moderator-key.
  extraKeys: []

# Other flags of `noughts serve`, such as `claim-after: 36h` or `trusted-proxies: [10.0.0.0/8]`.
settings:
  log-format: json
# Other variables, such as OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}
# An existing ConfigMap to mount at /etc/noughts, for a roster or a certificate authority.
configMap: ""

# Stops every pod, as an upgrade that migrates requires.
stopped: false
# Each replica of rooms, matchmaking and notifier opens up to 10 connections to PostgreSQL.
replicas:
  gateway: 2
  rooms: 2
  matchmaking: 2
  opponent: 2
  notifier: 1
# How long a stopping pod still serves. Load balancers must drop it within this time.
drainSeconds: 10
# How long a new pod runs before an old one stops. Callers find pods by DNS, which may cache for 30 s.
minReadySeconds: 35

# The gateways' Service, on port 8080.
service:
  type: ClusterIP
  annotations: {}
# The NetworkPolicy peers that may read port 9464, such as your Prometheus's namespace.
metricsFrom: []

resources:
  requests:
    cpu: 100m
    memory: 128Mi
podAnnotations: {}
# Any of imagePullSecrets, nodeSelector, tolerations, affinity and priorityClassName.
podSpec: {}
