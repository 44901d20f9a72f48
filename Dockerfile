FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/source/target,sharing=locked \
    cargo build --profile image --locked && cp target/image/noughts /noughts

FROM debian:bookworm-slim
# The certificates are for TLS to PostgreSQL and NATS, and curl is for health checks.
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home noughts \
    && install --directory --owner noughts --mode 700 /data
COPY --from=build /noughts /usr/local/bin/noughts
USER 10001
ENV NOUGHTS_LISTEN=0.0.0.0:8080
ENV NOUGHTS_DATA_DIR=/data
EXPOSE 8080
ENTRYPOINT ["noughts"]
