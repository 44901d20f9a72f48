global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: noughts
    # Listed, not discovered, so that a replica which is gone shows as down.
    static_configs:
      - targets: ["gateway-1:9464", "gateway-2:9464"]
        labels: { service: gateway }
      - targets: ["rooms-1:9464", "rooms-2:9464"]
        labels: { service: rooms }
      - targets: ["matchmaking:9464"]
        labels: { service: matchmaking }
      - targets: ["opponent:9464"]
        labels: { service: opponent }
      - targets: ["notifier:9464"]
        labels: { service: notifier }
