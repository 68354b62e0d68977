# Settings go in .env, beside this file. See docs/deployment.md.
name: evalsite

x-evalsite: &evalsite
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://evalsite@postgres/evalsite
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/deployment.md shows}
    REDIS_URL: redis://redis:6379/0
    EVALSITE_URL: ${EVALSITE_URL:-http://127.0.0.1:${EVALSITE_PORT:-8000}}
    EVALSITE_FETCH_ALLOW: ${EVALSITE_FETCH_ALLOW:-}
    EVALSITE_CONTACT: ${EVALSITE_CONTACT:-}
  volumes:
    - files:/data

services:
  web:
    <<: *evalsite
    command: evalsite serve --host 0.0.0.0 --no-browser --no-worker
    ports:
      - ${EVALSITE_BIND:-127.0.0.1}:${EVALSITE_PORT:-8000}:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *evalsite
    command: evalsite worker
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: evalsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, as docs/deployment.md shows}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it first sets itself up, PostgreSQL already answers on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, evalsite]
      interval: 5s
      timeout: 5s
      start_period: 60s

  redis:
    image: redis:7
    # Nothing is saved: the database knows what work is pending.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 5s

volumes:
  database:
  files:
