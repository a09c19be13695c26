FROM node:24-bookworm-slim AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# All that stays in node_modules is SQLite, which is native: the rest is bundled.
RUN npm run build && npm ci --omit=dev --ignore-scripts
RUN node scripts/programs/install-releases.mjs /programs helm kustomize

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git jsonnet openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /programs/ /usr/local/bin/
COPY --from=build /src/package.json /src/LICENSE /opt/wavegate/
COPY --from=build /src/node_modules /opt/wavegate/node_modules
COPY --from=build /src/dist /opt/wavegate/dist
RUN ln -s /opt/wavegate/dist/wavegate.mjs /usr/local/bin/wavegate \
  && install -d -o 1000 -g 0 -m 0770 /var/cache/wavegate /var/lib/wavegate

# With a read-only root, these three folders are all that must be writable.
ENV HOME=/tmp WAVEGATE_CACHE_DIR=/var/cache/wavegate WAVEGATE_STATE_DIR=/var/lib/wavegate
# A number, so that Kubernetes can tell that it is not root.
USER 1000
EXPOSE 4590
# tini reaps the helpers that a stopped git leaves behind.
ENTRYPOINT ["tini", "--", "wavegate"]
CMD ["serve", "--host=0.0.0.0"]
