# docs/fleet.md walks through an install, and ../example.yaml is a complete one.

image:
  # Required. No image is published: build deploy/Dockerfile and push it to your registry.
  repository: ""
  # By default the chart's appVersion. A group with a GPU runs this tag with -cuda after it.
  tag: ""
  pullSecrets: []

# A Secret that you create, with the keys `database` (the PostgreSQL URL) and `mqtt` (the broker's password).
# Any other key can be named as a `password_file` or a `ca_file`.
secret: visitant

# Settings of every agent; see docs/configuration.md.
settings:
  mqtt:
    # Required.
    url: ""
    username: visitant
    password_file: mqtt

# One agent for each. A group has `cameras`, and may replace any of the `defaults`.
groups: {}

defaults:
  gpu: false
  resources:
    requests:
      cpu: "1"
      memory: 512Mi
  nodeSelector: {}
  tolerations: []
  runtimeClassName: ""
  # The volume for the outbox and the models. Use block storage: SQLite is not safe on NFS.
  storageSize: 2Gi
  storageClassName: ""

podMonitor:
  # Needs the Prometheus Operator.
  enabled: false
  labels: {}
