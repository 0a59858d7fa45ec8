# docker compose up --detach
# docker compose exec vault anima unlock
# docs/compose.md has the rest.
name: anima

x-environment: &environment
  ANIMA_HOME: /data
  ANIMA_SECRETS_DIR: /secrets
  ANIMA_KEY_FILE: /keyfile/key
  ANIMA_HEALTH_FILE: /tmp/healthy
  XDG_CACHE_HOME: /cache
  # Inside this file's own networks. What is published is under `ports`.
  ANIMA_HOST: 0.0.0.0
  ANIMA_ALLOW_PLAINTEXT: "true"
  ANIMA_GRPC_PORT: "7462"
  ANIMA_HTTP_PORT: "7465"
  ANIMA_NATS_URL: nats://nats:4222
  ANIMA_POSTGRES_URL: postgresql://anima@postgres:5432/postgres
  ANIMA_QDRANT_URL: http://qdrant:6333
  ANIMA_VAULT_ADDRESS: vault:7463
  # For the command line, and for services that call the API.
  ANIMA_ADDRESS: proxy:7464
  ANIMA_LOG_FORMAT: json
  OTEL_EXPORTER_OTLP_ENDPOINT: ${ANIMA_COLLECTOR-http://collector:4317}
  ANIMA_ALLOWED_HOSTS: ${ANIMA_ALLOWED_HOSTS:-}
  ANIMA_MODEL: ${ANIMA_MODEL:-}
  ANIMA_MODEL_FILE: ${ANIMA_MODEL_FILE:-}
  ANIMA_QUERY_PREFIX: ${ANIMA_QUERY_PREFIX:-}
  ANIMA_PASSAGE_PREFIX: ${ANIMA_PASSAGE_PREFIX:-}
  ANIMA_GHOST_THREADS: ${ANIMA_GHOST_THREADS:-}
  ANIMA_QUIET_SECONDS: ${ANIMA_QUIET_SECONDS:-}

x-lasting: &lasting
  restart: unless-stopped
  logging: { driver: json-file, options: { max-size: 10m, max-file: "3" } }
  security_opt: ["no-new-privileges:true"]

x-often: &often { interval: 30s, timeout: 5s, retries: 3, start_period: 5m, start_interval: 2s }

x-after-prepare: &after-prepare
  prepare: { condition: service_completed_successfully }

# A swap limit that equals the memory limit keeps keys and text out of swap.
x-small: &small { mem_limit: 512m, memswap_limit: 512m }
x-medium: &medium { mem_limit: "${ANIMA_MEMORY:-2g}", memswap_limit: "${ANIMA_MEMORY:-2g}" }
x-large: &large { mem_limit: "${ANIMA_RECALL_MEMORY:-4g}", memswap_limit: "${ANIMA_RECALL_MEMORY:-4g}" }

x-service: &service
  <<: [*lasting, *medium]
  image: anima:local
  pull_policy: never
  environment: *environment
  depends_on:
    <<: *after-prepare
    nats: { condition: service_healthy }
  volumes: [secrets:/secrets:ro, models:/cache]
  tmpfs: [/tmp]
  cap_drop: [ALL]
  # The service touches this file unless it has halted, hung or lost NATS. Sealed is healthy.
  healthcheck: { <<: *often, test: 'find "$$ANIMA_HEALTH_FILE" -mmin -1 | grep -q .' }

# For a model's server, or a notification server, on this machine.
x-calling-out: &calling-out
  <<: *service
  extra_hosts: ["host.docker.internal:host-gateway"]

services:
  prepare:
    <<: *small
    build: .
    image: anima:local
    pull_policy: never
    command: [prepare, --hand-out, /handout]
    environment: *environment
    network_mode: none
    volumes:
      - secrets:/secrets
      - nats-secret:/handout/nats
      - postgres-secret:/handout/postgres
      - qdrant-secret:/handout/qdrant
      - grafana-secret:/handout/grafana

  vault:
    <<: *service
    command: [serve, vault]
    # A port of its own, as the proxy has: a restart can give its IP address to another service, and callers would stay.
    environment: { <<: *environment, ANIMA_GRPC_PORT: "7463" }
    volumes: [secrets:/secrets:ro, models:/cache, vault:/data, keyfile:/keyfile, "${ANIMA_BACKUPS:-backups}:/backups"]

  ingest: { <<: *service, command: [serve, ingest] }
  ghost: { <<: *service, command: [serve, ghost] }
  graph: { <<: *service, command: [serve, graph] }
  recall:
    <<: [*large, *service]
    command: [serve, recall]
    # As it stops, it leaves its state in PostgreSQL for the next start.
    stop_grace_period: 1m
    depends_on:
      <<: *after-prepare
      nats: { condition: service_healthy }
      postgres: { condition: service_started }
  chat: { <<: *calling-out, command: [serve, chat] }
  cortex: { <<: *calling-out, command: [serve, cortex] }
  psyche: { <<: *calling-out, command: [serve, psyche] }

  succession:
    <<: *calling-out
    command: [serve, succession]
    volumes: [secrets:/secrets:ro, succession:/data]

  gateway:
    <<: *service
    command: [serve, gateway]
    volumes: []
    networks: [default, front]
    ports: ["${ANIMA_BIND:-127.0.0.1}:${ANIMA_HTTP_PORT:-7465}:7465"]

  proxy:
    <<: [*lasting, *small]
    image: caddy:2.11.2-alpine
    environment:
      BIND: 0.0.0.0
      PORT: "7464"
      VAULT: vault:7463
      INGEST: ingest:7462
      GRAPH: graph:7462
      RECALL: recall:7462
      PSYCHE: psyche:7462
      SUCCESSION: succession:7462
      CHAT: chat:7462
      CORTEX: cortex:7462
    volumes: ["./infra/Caddyfile:/etc/caddy/Caddyfile:ro,z"]
    networks: [default, front]
    ports: ["${ANIMA_BIND:-127.0.0.1}:${ANIMA_GRPC_PORT:-7464}:7464"]
    healthcheck: { <<: *often, test: "wget -q -O /dev/null http://127.0.0.1:7464/up" }

  nats:
    <<: [*lasting, *medium]
    image: nats:2.12.8-alpine
    entrypoint: [sh, /etc/anima/nats.sh, nats-server]
    command: [--config, /secrets/nats.conf, --store_dir, /log, --http_port, "8222"]
    depends_on: *after-prepare
    volumes: [nats-secret:/secrets:ro, log:/log, "./libs/anima_host/nats.sh:/etc/anima/nats.sh:ro,z"]
    tmpfs: [/tmp]
    healthcheck: { <<: *often, test: "wget -q -O /dev/null http://127.0.0.1:8222/healthz" }

  postgres:
    <<: [*lasting, *medium]
    image: postgres:17.9-alpine
    depends_on: *after-prepare
    environment: { POSTGRES_USER: anima, POSTGRES_PASSWORD_FILE: /secrets/postgres }
    volumes: [postgres-secret:/secrets:ro, postgres:/var/lib/postgresql/data]
    healthcheck: { <<: *often, test: pg_isready --quiet --host 127.0.0.1 --username anima --dbname postgres }

  qdrant:
    <<: [*lasting, *large]
    image: qdrant/qdrant:v1.18.2
    # It has no setting that reads the key from a file.
    entrypoint: [bash, -ec]
    command: ["key=$$(cat /secrets/qdrant); QDRANT__SERVICE__API_KEY=$$key exec ./qdrant"]
    depends_on: *after-prepare
    environment: { QDRANT__TELEMETRY_DISABLED: "true", QDRANT__LOG_LEVEL: WARN }
    volumes: [qdrant-secret:/secrets:ro]
    # Vectors are personal, and Qdrant does not encrypt them.
    tmpfs: [/qdrant/storage, /qdrant/snapshots, /tmp]
    ulimits: { core: 0 }
    healthcheck: { <<: *often, test: [CMD, bash, -c, ": > /dev/tcp/127.0.0.1/6333"] }

  # Its image has no shell to check it with; Prometheus alerts when it is down.
  collector:
    <<: [*lasting, *small]
    image: otel/opentelemetry-collector:0.140.0
    command: [--config, /etc/anima/collector.yml]
    volumes: ["./infra/collector.yml:/etc/anima/collector.yml:ro,z"]
    networks: [default, monitoring]

  prometheus:
    <<: [*lasting, *small]
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/anima/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --storage.tsdb.retention.size=2GB
    volumes: ["./infra/prometheus:/etc/anima:ro,z", metrics:/prometheus]
    networks: [monitoring]
    healthcheck: { <<: *often, test: "wget -q -O /dev/null http://127.0.0.1:9090/-/healthy" }

  jaeger:
    <<: [*lasting, *small]
    image: jaegertracing/jaeger:2.11.0
    command: [--config, /etc/anima/jaeger.yml]
    volumes: ["./infra/jaeger.yml:/etc/anima/jaeger.yml:ro,z"]
    networks: [monitoring]
    healthcheck: { <<: *often, test: "wget -q -O /dev/null http://127.0.0.1:16686/" }

  grafana:
    <<: [*lasting, *small]
    image: grafana/grafana:12.3.1
    depends_on: *after-prepare
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana
      GF_PATHS_PROVISIONING: /etc/anima
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/anima/dashboards/health.json
      # Each of these would call Grafana's makers, or Gravatar.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes: [grafana-secret:/secrets:ro, "./infra/grafana:/etc/anima:ro,z", grafana:/var/lib/grafana]
    networks: [monitoring]
    ports: ["${ANIMA_BIND:-127.0.0.1}:${ANIMA_GRAFANA_PORT:-7466}:3000"]
    healthcheck: { <<: *often, test: "wget -q -O /dev/null http://127.0.0.1:3000/api/health" }

  ollama:
    <<: *lasting
    profiles: [ollama]
    image: ollama/ollama:0.34.2
    mem_limit: ${ANIMA_OLLAMA_MEMORY:-12g}
    memswap_limit: ${ANIMA_OLLAMA_MEMORY:-12g}
    volumes: [ollama:/root/.ollama]
    healthcheck: { <<: *often, test: [CMD, ollama, list] }

  open-webui:
    <<: [*lasting, *medium]
    profiles: [open-webui]
    image: ghcr.io/open-webui/open-webui:v0.12.4
    environment:
      OPENAI_API_BASE_URL: http://gateway:7465/v1
      OPENAI_API_KEY: ${ANIMA_WEBUI_KEY:-}
      ENABLE_FORWARD_USER_INFO_HEADERS: "true"
      ENABLE_OLLAMA_API: "false"
      ENABLE_VERSION_UPDATE_CHECK: "false"
    volumes: [open-webui:/app/backend/data]
    networks: [front]
    ports: ["${ANIMA_BIND:-127.0.0.1}:${ANIMA_WEBUI_PORT:-7467}:8080"]
    healthcheck: { <<: *often, test: "curl --silent --fail http://127.0.0.1:8080/health" }

networks:
  # Front ends join this one, which reaches only the gateway and the proxy.
  front:
  monitoring:

volumes:
  # These three belong together.
  log:
  vault:
  succession:
  backups:
  # Never copy this one with the others: it unlocks them.
  keyfile:
  secrets:
  nats-secret:
  postgres-secret:
  qdrant-secret:
  grafana-secret:
  postgres:
  models:
  metrics:
  grafana:
  ollama:
  open-webui:
