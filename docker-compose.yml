# `docker compose up`, and play at http://127.0.0.1:8080. The dashboards are at
# http://127.0.0.1:3000. docs/deploy.md has the rest.

x-noughts: &noughts
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  environment:
    NOUGHTS_CONFIG: /run/noughts-secrets/noughts.toml
    NOUGHTS_PUBLIC_URL: ${NOUGHTS_PUBLIC_URL:-http://127.0.0.1:8080}
    NOUGHTS_PUBLIC_NAMES: ${NOUGHTS_PUBLIC_NAMES:-}
    NOUGHTS_ROOMS: http://rooms-1:8080,http://rooms-2:8080
    NOUGHTS_MATCHMAKING: http://matchmaking:8080
    NOUGHTS_OPPONENT: http://opponent:8080
    NOUGHTS_NOTIFIER: http://notifier:8080
    # Wherever Docker puts this file's network. From outside it, only the proxy can be reached.
    NOUGHTS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    NOUGHTS_UNLIMITED_ADDRESSES: ${NOUGHTS_UNLIMITED_ADDRESSES:-}
    NOUGHTS_OIDC_ISSUER: ${NOUGHTS_OIDC_ISSUER:-}
    NOUGHTS_OIDC_AUDIENCE: ${NOUGHTS_OIDC_AUDIENCE:-}
    NOUGHTS_WEBHOOK_URL: ${NOUGHTS_WEBHOOK_URL:-}
    NOUGHTS_WEBHOOK_SECRET: ${NOUGHTS_WEBHOOK_SECRET:-}
    NOUGHTS_METRICS_LISTEN: 0.0.0.0:9464
    NOUGHTS_LOG_FORMAT: json
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: http://jaeger:4318/v1/traces
    # Every call is traced. Under real load, lower the share: OTEL_TRACES_SAMPLER_ARG=0.01.
    OTEL_TRACES_SAMPLER: ${OTEL_TRACES_SAMPLER:-parentbased_traceidratio}
    OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-1}
  volumes:
    - noughts-secrets:/run/noughts-secrets:ro
  # Each service waits for whatever else it needs.
  depends_on:
    make-role:
      condition: service_completed_successfully
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    start_period: 1m

services:
  make-secrets:
    image: postgres:17-bookworm
    entrypoint: [sh, /deploy/make-secrets.sh]
    network_mode: none
    environment:
      PUBLISH_AT: ${PUBLISH_AT:-}
      NOUGHTS_PUBLIC_URL: ${NOUGHTS_PUBLIC_URL:-}
    volumes:
      - ./deploy/make-secrets.sh:/deploy/make-secrets.sh:ro
      - noughts-secrets:/run/noughts-secrets
      - postgres-secret:/run/postgres-secret
      - nats-secret:/run/nats-secret

  make-role:
    image: postgres:17-bookworm
    entrypoint: [sh, /deploy/make-role.sh]
    volumes:
      - ./deploy/make-role.sh:/deploy/make-role.sh:ro
      - postgres-secret:/run/postgres-secret:ro
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: noughts
      POSTGRES_DB: noughts
      POSTGRES_PASSWORD_FILE: /run/postgres-secret/password
    volumes:
      - postgres-secret:/run/postgres-secret:ro
      - postgres-data:/var/lib/postgresql/data
    depends_on: &secrets-exist
      make-secrets:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=noughts]
      interval: 5s
      start_period: 1m

  # It carries only wake-ups, so it stores nothing.
  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [nats-server, --addr=0.0.0.0, --port=4222, --http_port=8222, --config=/run/nats-secret/nats.conf]
    volumes:
      - nats-secret:/run/nats-secret:ro
    depends_on: *secrets-exist
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  proxy:
    image: haproxy:3.2-alpine
    restart: unless-stopped
    command: [haproxy, -f, /usr/local/etc/haproxy/haproxy.cfg]
    environment:
      FRONT_PROXY: ${FRONT_PROXY:-255.255.255.255}
    ports:
      - "${PUBLISH_AT:-127.0.0.1:8080}:8080"
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    depends_on:
      gateway-1:
        condition: service_healthy
      gateway-2:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 5s

  gateway-1: { <<: *noughts, command: [serve, gateway] }
  gateway-2: { <<: *noughts, command: [serve, gateway] }
  rooms-1: { <<: *noughts, command: [serve, rooms] }
  rooms-2: { <<: *noughts, command: [serve, rooms] }
  matchmaking: { <<: *noughts, command: [serve, matchmaking] }
  opponent: { <<: *noughts, command: [serve, opponent] }
  notifier: { <<: *noughts, command: [serve, notifier] }

  # These three ask for no password, so only this machine may reach them. Play needs none of them.
  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus-data:/prometheus
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 5s
      start_period: 1m

  # It keeps the latest 100,000 traces, in memory.
  jaeger:
    # Stay within 2.17 to 2.20: earlier releases find nothing for `error=true`, and later ones drop
    # the search API that Grafana calls.
    image: jaegertracing/jaeger:2.20.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:16686:16686"
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:13133/status"]
      interval: 5s
      start_period: 1m

  grafana:
    image: grafana/grafana:12.4.2
    restart: unless-stopped
    environment:
      # Anyone may look, and there is no account to sign in to.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/health.json
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana-data:/var/lib/grafana
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 5s
      start_period: 1m

volumes:
  noughts-secrets:
  nats-secret:
  postgres-secret:
  postgres-data:
  prometheus-data:
  grafana-data:
