FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci && npm run build && npm prune --omit=dev

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/libs libs
COPY --from=build /app/apps apps
RUN ln -s /app/bin/countersign.js /usr/local/bin/countersign && install -d -o 1000 -g 1000 -m 700 /data
ENV NODE_ENV=production HOST=0.0.0.0 COUNTERSIGN_DATA_DIR=/data
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 4700 4701
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT ?? 4700}/readyz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["start"]
