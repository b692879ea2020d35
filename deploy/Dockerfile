# Build from the repository's root. For an NVIDIA GPU, add --build-arg RUNTIME=cuda.
FROM python:3.11-slim-bookworm AS base

FROM base AS build
ARG RUNTIME=cpu
COPY . /src
RUN /src/deploy/install-venv.sh /opt/visitant "$RUNTIME"

FROM base
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data visitant \
    && install -d -o visitant -g visitant -m 700 /data
COPY --from=build /opt/visitant /opt/visitant
# VISITANT_MQTT is always set, because nobody could subscribe to the embedded broker in a container.
ENV PATH=/opt/visitant/bin:$PATH \
    VISITANT_STATE=/data/state \
    VISITANT_PRINT_LOGIN_LINK=false \
    XDG_CACHE_HOME=/data/cache \
    VISITANT_LISTEN=0.0.0.0:8642 \
    VISITANT_MQTT=mqtt://mosquitto \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility,video
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8642
HEALTHCHECK --interval=15s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8642'); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["visitant"]
CMD ["run"]
