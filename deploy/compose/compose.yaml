# Run ./setup.sh once, then `docker compose up -d --build`. See docs/deployment.md.
name: visitant

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  agent:
    <<: *service
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    # The agent's id comes from its host name, unless the settings give one.
    hostname: visitant
    init: true
    read_only: true
    tmpfs: [/tmp]
    ulimits:
      core: 0
    stop_grace_period: 30s
    depends_on: [mosquitto]
    environment:
      VISITANT_CONFIG: /etc/visitant/visitant.yaml
      VISITANT_MQTT: mqtt://visitant@mosquitto:1883
      VISITANT_MQTT__PASSWORD_FILE: /run/secrets/mqtt
    secrets: [mqtt]
    volumes:
      - agent:/data
      - type: bind
        source: ./private/config
        target: /etc/visitant
        read_only: true
        bind:
          create_host_path: false
    ports: ["127.0.0.1:8642:8642"]

  mosquitto:
    <<: *service
    image: eclipse-mosquitto:2.0.22
    user: "1883:1883"
    entrypoint: [sh, /mosquitto/config/start.sh]
    read_only: true
    tmpfs: [/tmp]
    secrets: [mqtt]
    volumes:
      - mosquitto:/mosquitto/data
      - ./mosquitto:/mosquitto/config:ro
    ports: ["127.0.0.1:1883:1883"]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    volumes:
      - prometheus:/prometheus
      - ../prometheus/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - ../prometheus/targets.yaml:/etc/prometheus/targets.yaml:ro
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    <<: *service
    image: grafana/grafana:12.3.1
    depends_on: [prometheus]
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/visitant.json
      # Nothing leaves the machine.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    secrets: [grafana]
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/visitant.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/visitant.yaml:ro
      - ../grafana/visitant.json:/etc/grafana/dashboards/visitant.json:ro
    ports: ["127.0.0.1:3000:3000"]

secrets:
  mqtt:
    file: ./private/mqtt
  grafana:
    file: ./private/grafana

volumes:
  agent:
  mosquitto:
  prometheus:
  grafana:
