# For an NVIDIA GPU: docker compose -f compose.yaml -f cuda.yaml up -d --build
services:
  agent:
    build:
      args:
        RUNTIME: cuda
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu, compute, utility, video]

  prometheus:
    volumes:
      - ../prometheus/targets-cuda.yaml:/etc/prometheus/targets.yaml:ro
