- targets: ["agent:8642"]
  labels:
    gpu: "true"
