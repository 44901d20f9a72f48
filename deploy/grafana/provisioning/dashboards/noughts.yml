apiVersion: 1
providers:
  - name: noughts
    type: file
    options: { path: /etc/grafana/dashboards }
