# A fleet on one machine: nginx, two instances, PostgreSQL and Redis. See docs/install.md.
name: tinyhop

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    depends_on:
      tinyhop: { condition: service_healthy }
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]

  tinyhop:
    build: ../..
    restart: unless-stopped
    deploy: { replicas: 2 }
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    environment:
      TINYHOP_SERVER_BASE_URL: ${BASE_URL:-http://localhost:8080}
      TINYHOP_SERVER_TRUSTED_PROXIES: 172.29.80.0/24
      TINYHOP_DATABASE_URL: postgresql://tinyhop:${PASSWORD:?put a PASSWORD in .env}@postgres/tinyhop
      TINYHOP_REDIS_URL: redis://:${PASSWORD}@redis
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 60s

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: tinyhop
      POSTGRES_PASSWORD: ${PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tinyhop]
      interval: 2s
      retries: 30

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command:
      - redis-server
      - --requirepass
      - ${PASSWORD}
      - --appendonly
      - "yes"
      - --maxmemory
      - 512mb
      - --maxmemory-policy
      - volatile-lru
    volumes: ["redis:/data"]

networks:
  default:
    ipam: { config: [{ subnet: 172.29.80.0/24 }] }

volumes:
  postgres:
  redis:
