apiVersion: 1
providers:
  - name: Leeward
    options:
      path: /etc/grafana/dashboards
