# A pool on one machine: PostgreSQL, Temporal, its Web UI and workers. See docs/pools.md.
name: locus

services:
  postgres:
    image: postgres:16.4
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?Choose a password, such as one from openssl rand -hex 24}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=temporal]
      interval: 2s
      retries: 60

  schema:
    image: temporalio/admin-tools:1.31.0
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *password
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u temporal --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: '5432'
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/locus.yaml
    configs:
      - { source: temporal, target: /etc/temporal/locus.yaml }
    ports: ['127.0.0.1:7233:7233']
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '7233']
      interval: 2s
      retries: 60

  namespace:
    image: temporalio/admin-tools:1.31.0
    restart: on-failure:10
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [/bin/sh, -euc]
    command:
      - |
        temporal operator namespace describe --namespace default ||
          temporal operator namespace create --namespace default --retention 2160h

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      # It has no login, and any web page could otherwise end a run through it.
      TEMPORAL_DISABLE_WRITE_ACTIONS: 'true'
    ports: ['127.0.0.1:8080:8080']

  worker:
    build: .
    restart: unless-stopped
    depends_on:
      namespace: { condition: service_completed_successfully }
    command: worker --slots ${LOCUS_SLOTS:-3} --repo ${LOCUS_REPOS:?Name the repositories, as in acme/app}
    environment:
      LOCUS_TEMPORAL_ADDRESS: temporal:7233
      LOCUS_POOL_KEY: ${LOCUS_POOL_KEY:?Make a key with openssl rand -base64 32}
      GH_TOKEN: ${GH_TOKEN:?Give a token that may push, and write issues and pull requests}
      GIT_AUTHOR_NAME: &name ${GIT_AUTHOR_NAME:?Say who commits}
      GIT_AUTHOR_EMAIL: &email ${GIT_AUTHOR_EMAIL:?Say who commits}
      GIT_COMMITTER_NAME: *name
      GIT_COMMITTER_EMAIL: *email
      # Each is passed on only if it is set.
      ANTHROPIC_API_KEY:
      CLAUDE_CODE_OAUTH_TOKEN:
      CODEX_API_KEY:
    # With no name, each replica gets a volume of its own.
    volumes: [/home/node]
    # Agents leave orphans behind.
    init: true
    # On SIGTERM a worker finishes its agent calls.
    stop_grace_period: 65m
    cap_drop: [ALL]
    # The agents' own sandbox needs namespaces, which Docker's default profiles refuse.
    security_opt: [no-new-privileges:true, seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
    deploy:
      replicas: ${LOCUS_WORKERS:-2}

configs:
  temporal:
    # At their defaults, the first three add 100 ms to each step and a second to each timer,
    # and the last lets the whole pool list its runs only ten times a second.
    content: |
      history.transferProcessorMaxPollRPS: [{ value: 1000 }]
      history.timerProcessorMaxPollRPS: [{ value: 1000 }]
      history.timerProcessorMaxTimeShift: [{ value: 20ms }]
      frontend.namespaceRPS.visibility: [{ value: 1000 }]

volumes:
  database:
