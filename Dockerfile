# A pool's worker. Build on it to add the tools that your project's setup and verify need.
FROM node:20.20.2-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20.20.2-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates gh git git-lfs ripgrep socat \
  && rm -rf /var/lib/apt/lists/*
ARG AGENT_CLIS="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4"
RUN npm install --global $AGENT_CLIS && npm cache clean --force
COPY --from=build /build/package.json /opt/locus/
COPY --from=build /build/node_modules /opt/locus/node_modules
COPY --from=build /build/dist /opt/locus/dist

USER node
WORKDIR /home/node
ENV LOCUS_HOME=/home/node/locus
# A worker that runs keeps its lock fresh.
HEALTHCHECK --interval=30s --start-period=2m \
  CMD find "$LOCUS_HOME/private/pool/name.lock" -newermt '-20 seconds' | grep -q .
ENTRYPOINT ["node", "/opt/locus/dist/locus.js"]
CMD ["worker", "--help"]
