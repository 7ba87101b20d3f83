# Set POSTGRES_PASSWORD, and WARRAQ_URL if the site has a public address: see docs/running.md.

x-warraq: &warraq
  build:
    context: .
    args:
      EXTRAS: ${WARRAQ_EXTRAS:-s3}
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://warraq@database/warraq
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a database password, and put it in .env}
    REDIS_URL: redis://broker:6379/0
    WARRAQ_URL: ${WARRAQ_URL:-}
    WARRAQ_TIME_ZONE: ${WARRAQ_TIME_ZONE:-}
    WARRAQ_EMAIL_URL: ${WARRAQ_EMAIL_URL:-}
    WARRAQ_EMAIL_FROM: ${WARRAQ_EMAIL_FROM:-}
  volumes:
    - files:/data
  depends_on:
    web:
      condition: service_healthy # which means that the database is migrated

services:
  web:
    <<: *warraq
    command: ["warraq", "serve", "--host", "0.0.0.0"]
    ports:
      - 127.0.0.1:${WARRAQ_PORT:-8000}:8000
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request; urllib.request.urlopen('http://localhost:8000/healthz')"]
      interval: 5s
      start_period: 60s
    depends_on:
      database:
        condition: service_healthy
      broker:
        condition: service_healthy

  worker:
    <<: *warraq
    command: ["warraq", "worker", "--queue", "quick"]

  slow-worker:
    <<: *warraq
    command: ["warraq", "worker", "--queue", "slow"]

  scheduler:
    <<: *warraq
    command: ["warraq", "scheduler"]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: warraq
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password, and put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "warraq"]
      interval: 5s
      start_period: 60s

  broker:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing: the jobs are rows in the database.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  files:
  database:
