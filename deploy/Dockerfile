# Builds from the unpacked release archive, which has the binary: docker build --file deploy/Dockerfile .
FROM debian:13-slim

# The certificates verify the providers, and curl asks for health.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin agenda \
    && install -d -o agenda -g agenda -m 0700 /var/lib/agenda

COPY agenda /usr/local/bin/agenda

USER 10001:10001
# The folder of clinics. With `agenda serve` and no --clinics as the command, it holds that one clinic's ledger.
VOLUME /var/lib/agenda
ENV LEDGER_FILE=/var/lib/agenda/ledger.sqlite
EXPOSE 8080
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
CMD ["agenda", "serve", "--listen", "0.0.0.0:8080", "--clinics", "/var/lib/agenda"]
