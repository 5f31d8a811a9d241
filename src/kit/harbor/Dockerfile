# The sensors need Node. Add the toolchains that your agents should find.
FROM node:24-bookworm

RUN apt-get update \
  && apt-get install -y --no-install-recommends python3-pip python3-venv \
  && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY kit/ ./
