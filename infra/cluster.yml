# docker compose --file docker-compose.yml --file infra/cluster.yml up --detach
# Three copies of the log, two of recall, and a worker for Ghost. docs/scaling.md has the rest.
#
# It is an installation of its own, since NATS deletes a lone server's streams when that server joins a cluster.
name: anima-cluster

x-clustered: &clustered
  ANIMA_NATS_URL: nats://nats:4222,nats://nats-2:4222,nats://nats-3:4222
  ANIMA_RECALL_REPLICAS: "2"

x-joined: &joined { environment: *clustered }

x-recall: &recall
  <<: *clustered
  ANIMA_IDLE_SECONDS: ${ANIMA_IDLE_SECONDS:-3600}

services:
  prepare:
    environment: { ANIMA_NATS_ROUTES: "nats:6222,nats-2:6222,nats-3:6222" }

  nats:
    environment: { SERVER_NAME: one, CLUSTER_LISTEN: "0.0.0.0:6222" }
  nats-2:
    extends: { file: docker-compose.yml, service: nats }
    environment: { SERVER_NAME: two, CLUSTER_LISTEN: "0.0.0.0:6222" }
    volumes: [log-2:/log]
  nats-3:
    extends: { file: docker-compose.yml, service: nats }
    environment: { SERVER_NAME: three, CLUSTER_LISTEN: "0.0.0.0:6222" }
    volumes: [log-3:/log]

  recall:
    environment: *recall
  recall-2:
    extends: { file: docker-compose.yml, service: recall }
    environment: { <<: *recall, ANIMA_REPLICA: "2" }
  proxy:
    environment: { RECALL: "recall:7462 recall-2:7462" }

  # `--scale ghost-worker=3` starts more.
  ghost-worker:
    extends: { file: docker-compose.yml, service: ghost }
    command: [serve, ghost-worker]
    environment: *clustered

  vault: *joined
  ingest: *joined
  ghost: *joined
  graph: *joined
  chat: *joined
  cortex: *joined
  psyche: *joined
  succession: *joined

volumes:
  log-2:
  log-3:
