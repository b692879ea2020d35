"""Visitant watches cameras and tells other software who is there."""

import os

# These libraries read their switches when they are imported, so this comes first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENVINO_TELEMETRY_OPTOUT="1", HF_HUB_DISABLE_TELEMETRY="1")
# Cameras are the parallelism: a pool inside each matrix product would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
