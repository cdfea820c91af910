# One container that serves HTTPS itself, from an SQLite file. See docs/install.md.
name: tinyhop-single

services:
  tinyhop:
    build: ../..
    restart: unless-stopped
    environment:
      TINYHOP_SERVER_HTTPS: ${DOMAIN:?put a DOMAIN in .env}
    ports: ["80:80", "443:443", "127.0.0.1:8081:8081"]
    volumes: ["data:/data"]
    # Lets a user with no capabilities bind 80 and 443, in this container's network only.
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 0
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 60s

volumes:
  data:
