# The four services on their own PostgreSQL and NATS. docs/deployment.md shows how to make the .env file.
name: countersign

x-service: &service
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  stop_grace_period: 35s
  depends_on: [postgres, nats]
  env_file: .env
  environment:
    DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD:?see docs/deployment.md}@postgres/countersign
    NATS_URL: nats://countersign:${NATS_PASSWORD:?see docs/deployment.md}@nats:4222
    COUNTERSIGN_MASTER_KEY: ${COUNTERSIGN_MASTER_KEY:?see docs/deployment.md}
    COUNTERSIGN_ADMIN_KEY: ${COUNTERSIGN_ADMIN_KEY:?see docs/deployment.md}
    COUNTERSIGN_PUBLIC_URL: ${COUNTERSIGN_PUBLIC_URL:-http://127.0.0.1:4700}

services:
  review-api:
    <<: *service
    command: [start, review-api]
    ports: ['127.0.0.1:4700:4700', '127.0.0.1:4701:4701']
  delivery-worker:
    <<: *service
    command: [start, delivery-worker]
  chain-orchestrator:
    <<: *service
    command: [start, chain-orchestrator]
  decision-engine:
    <<: *service
    command: [start, decision-engine]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ['postgres:/var/lib/postgresql/data']
  # It needs no volume: whatever JetStream loses is read from PostgreSQL.
  nats:
    image: nats:2.10-alpine
    restart: unless-stopped
    command: [--jetstream, --user, countersign, --pass, '${NATS_PASSWORD}']

volumes:
  postgres:
