apiVersion: 1
providers:
  - name: Visitant
    type: file
    options:
      path: /etc/grafana/dashboards
