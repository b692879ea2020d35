image:
  repository: registry.example/visitant

settings:
  mqtt:
    url: mqtts://broker.example
  history:
    days: 14

groups:
  hall:
    cameras:
      - id: front-door
        url: rtsp://viewer@192.168.1.20/main
        password_file: front-door
  yard:
    gpu: true
    cameras:
      - id: gate
        url: rtsp://192.168.1.21/main
      - id: loading-bay
        url: rtsp://192.168.1.22/main

podMonitor:
  enabled: true
