FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts
# The embedded PostgreSQL links its libraries on first use, which the image's user could not do.
RUN node -e "import('./dist/db/embedded/binaries.js').then((embedded) => embedded.findBinaries())"

FROM node:22-bookworm-slim
ENV NODE_ENV=production
COPY --from=build /app /app
USER node
WORKDIR /study
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["start"]
