# Needs LEEWARD_TOKEN and REDIS_PASSWORD in .env; see docs/deployment.md.
name: leeward

x-leeward: &leeward
  build: .
  image: leeward:0.1.0
  pull_policy: build
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  volumes:
    - data:/data
  depends_on:
    redis:
      condition: service_healthy

x-redis-url: &redis-url
  LEEWARD_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env to letters and digits}@redis:6379/0

services:
  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    restart: unless-stopped
    logging: *logging
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 2m

  api:
    <<: *leeward
    command: [api]
    environment:
      <<: *redis-url
      LEEWARD_TOKEN: ${LEEWARD_TOKEN:?set it in .env}
      LEEWARD_VIEW_TOKEN: ${LEEWARD_VIEW_TOKEN:-}
      LEEWARD_MQTT_URL: ${LEEWARD_MQTT_URL:-}
    ports:
      - ${LEEWARD_BIND:-127.0.0.1}:8000:8000

  worker:
    <<: *leeward
    command: [worker]
    environment:
      <<: *redis-url
      LEEWARD_NODE: compose
      LEEWARD_HEALTH_FILE: /tmp/alive
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -newermt '-30 seconds' | grep -q ."]
    deploy:
      replicas: 2

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    logging: *logging
    secrets: [view_token]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    logging: *logging
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-${LEEWARD_TOKEN:?}}
    ports:
      - ${LEEWARD_BIND:-127.0.0.1}:3000:3000
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/leeward.yml:ro
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/leeward.yml:ro
      - ./deploy/grafana/leeward.json:/etc/grafana/dashboards/leeward.json:ro
      - grafana:/var/lib/grafana

secrets:
  view_token:
    environment: LEEWARD_VIEW_TOKEN

volumes:
  data:
  redis:
  prometheus:
  grafana:
