# One process on SQLite. On its first start it logs the link to the set-up page.
name: tfsteady

services:
  tfsteady:
    build: ..
    restart: unless-stopped
    ports:
      # Put a proxy with TLS in front, and publish /webhook only.
      - 127.0.0.1:8080:8080
    environment:
      # Passed on where the shell or an .env file sets them.
      TFSTEADY_WORKERS:
      TFSTEADY_GITHUB_API_URL:
      TFSTEADY_ALLOWED_OWNERS:
      TFSTEADY_REGISTRIES:
      TFSTEADY_TIME_LIMIT:
      TFSTEADY_MEMORY_LIMIT_MB:
      TFSTEADY_CACHE_MB:
    volumes:
      - data:/data
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Room for two runaway analyses, at their limit of 2 GiB, beside the ordinary ones.
    mem_limit: 5g
    stop_grace_period: 40s

volumes:
  data:
