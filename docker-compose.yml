# docker compose up -d                     One server on port 8765; behind TLS if GRIDHALL_DOMAIN is set.
# docker compose --profile cluster up -d   PostgreSQL, two nodes and Caddy. Set GRIDHALL_DOMAIN.
#
# Settings go in a file named .env beside this one. docs/hosting.md has the rest.
name: gridhall

x-server: &server
  build: {context: ., dockerfile: server/Dockerfile}
  restart: unless-stopped
  # Raw, or Compose would take a $ in a password for the start of a variable.
  env_file: [{path: .env, required: false, format: raw}]

x-caddy: &caddy
  image: caddy:2
  restart: unless-stopped
  ports: ["80:80", "443:443"]
  # The one address whose forwarding headers the servers believe.
  networks: {default: {ipv4_address: &proxy 172.28.65.2}}

x-node: &node
  <<: *server
  profiles: [cluster]
  depends_on: {postgres: {condition: service_healthy}}

x-node-environment: &node-environment
  GRIDHALL_DATABASE: postgresql://gridhall@postgres/gridhall
  GRIDHALL_PORT: 8765
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:-gridhall}
  GRIDHALL_TRUSTED_PROXY: *proxy

services:
  gridhall:
    <<: *server
    # Docker Compose runs the empty profile when none is named, which keeps these two out of a cluster.
    # The specification has no such rule, so other tools need `--profile single`.
    profiles: &single ["", single]
    ports: ["${GRIDHALL_DOMAIN:+127.0.0.1:}${GRIDHALL_PORT:-8765}:${GRIDHALL_PORT:-8765}"]
    # The server is not root, and its port may be 80.
    sysctls: {net.ipv4.ip_unprivileged_port_start: 0}
    volumes: [data:/data]
    environment:
      GRIDHALL_PORT: &port ${GRIDHALL_PORT:-8765}
      GRIDHALL_PUBLIC_URL: ${GRIDHALL_PUBLIC_URL:-${GRIDHALL_DOMAIN:+https://${GRIDHALL_DOMAIN}}}
      GRIDHALL_TRUSTED_PROXY: ${GRIDHALL_TRUSTED_PROXY:-172.28.65.2}

  caddy:
    <<: *caddy
    profiles: *single
    # One with a domain, and none without.
    scale: 0${GRIDHALL_DOMAIN:+1}
    environment: {GRIDHALL_DOMAIN: "${GRIDHALL_DOMAIN:-}", GRIDHALL_PORT: *port}
    volumes: [./server/Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

  postgres:
    image: postgres:15
    profiles: [cluster]
    restart: unless-stopped
    environment: {POSTGRES_USER: gridhall, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:-gridhall}"}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, gridhall], interval: 2s, retries: 30}

  node1:
    <<: *node
    environment:
      <<: *node-environment
      GRIDHALL_PUBLIC_URL: https://${GRIDHALL_DOMAIN:-localhost}/node1/

  node2:
    <<: *node
    environment:
      <<: *node-environment
      GRIDHALL_PUBLIC_URL: https://${GRIDHALL_DOMAIN:-localhost}/node2/

  cluster-caddy:
    <<: *caddy
    profiles: [cluster]
    depends_on: [node1, node2]
    environment: {SITE: "${GRIDHALL_DOMAIN:-localhost}"}
    volumes: [./server/cluster.Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

networks:
  default:
    # Without it, Docker relays IPv6 players from one address of its own, whose limits they would share.
    enable_ipv6: ${GRIDHALL_IPV6:-true}
    ipam: {config: [{subnet: 172.28.65.0/24, ip_range: 172.28.65.128/25}]}

volumes:
  data:
  certificates:
  postgres:
