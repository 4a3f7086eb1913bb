# Put POSTGRES_PASSWORD and REDIS_PASSWORD in .env first: see docs/running.md.

x-gamegrader: &gamegrader
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    GAMEGRADER_DATABASE_URL: postgresql://gamegrader:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/gamegrader
    GAMEGRADER_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  # Each gamegrader process migrates the database as it starts, under a lock.
  web:
    <<: *gamegrader
    command: ["gamegrader", "serve", "--host", "0.0.0.0", "--port", "8000"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *gamegrader
    command: ["gamegrader", "worker"]
    healthcheck:
      test: ["CMD", "gamegrader", "worker", "--check"]
      interval: 60s
      timeout: 30s
      start_period: 30s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: gamegrader
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "gamegrader"]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--requirepass", "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12

volumes:
  postgres:
  redis:
