# The clinics of /var/lib/agenda, beside n8n: see docs/one-server.md.
# The name is fixed so that a new release, unpacked in another folder, finds the same volumes.
name: agenda

x-clinics: &clinics
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  platform: linux/amd64
  # The whole folder, since an editor replaces a file, and a mount of that file alone would keep the old one.
  volumes:
    - type: bind
      source: /var/lib/agenda
      target: /var/lib/agenda
      # A missing folder is a mistake, and Docker would make an empty one.
      bind: { create_host_path: false }
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Gives the folder to the server's user, and ends.
  owner:
    <<: *clinics
    user: "0:0"
    cap_add: [CHOWN, DAC_READ_SEARCH]
    network_mode: none
    command: [chown, --recursive, "10001:10001", /var/lib/agenda]

  # n8n reaches a clinic at http://agenda:8080/NAME/mcp.
  agenda:
    <<: *clinics
    depends_on:
      owner: { condition: service_completed_successfully }
    # On loopback only, for this machine's `agenda` commands and its reverse proxy.
    ports:
      - 127.0.0.1:${AGENDA_PORT:-8080}:8080
    environment:
      AGENDA_DEFAULT_CLINIC: ${AGENDA_DEFAULT_CLINIC:-}
    # Each ledger keeps three files open, and each connection one.
    ulimits:
      nofile: 16384
    restart: unless-stopped
    # A running call may need 25 seconds to end, and Docker would kill it after 10.
    stop_grace_period: 35s
    tmpfs: [/tmp]
    # Unlimited, the log could fill the ledgers' disk.
    logging:
      driver: local

  n8n:
    image: n8nio/n8n:2.40.7
    # On loopback only: reach it through an SSH tunnel or a reverse proxy.
    ports:
      - 127.0.0.1:5678:5678
    environment:
      GENERIC_TIMEZONE: America/Sao_Paulo
    volumes:
      - n8n:/home/node/.n8n
    restart: unless-stopped
    logging:
      driver: local

networks:
  default:
    name: agenda

volumes:
  n8n:
