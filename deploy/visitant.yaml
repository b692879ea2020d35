# Visitant's settings. Every value here is the default, so keep only the lines that you change.
# Use it with `visitant run --config visitant.yaml`; docs/configuration.md has the details.
# Put passwords in single quotes. Relative paths start from this file's folder.

cameras:
#  - rtsp://user:password@192.168.1.20/main    # a URL, a device such as /dev/video0, or a file
#  - url: rtsp://192.168.1.21/main
#    id: front-door                  # by default from the URL's host, or the file's name
#    username: viewer
#    password: 'p@ss/word'           # or password_file: /run/secrets/front-door
#    rotation: 0                     # degrees clockwise: 0, 90, 180 or 270
#    transport: tcp                  # or udp, for RTSP
#    ca_file: camera.pem             # the certificate to trust for rtsps, https and wheps
#    verify_tls: true
#    nvdec: false                    # decode on an NVIDIA GPU
#    loop: false                     # play a file again and again
#    min_face: 40                    # the smallest face to follow, in pixels
#    zones:                          # corners are fractions of the width and the height
#      porch:
#        points: [[0, 0.3], [0.6, 0.3], [0.6, 1], [0, 1]]
#      street:
#        points: [[0, 0], [1, 0], [1, 0.3], [0, 0.3]]
#        ignore: true

mqtt:
  # url: mqtts://broker.example:8883   # without it, the agent runs a broker of its own
  # username: visitant
  # password_file: /run/secrets/mqtt
  # ca_file: broker.pem
  prefix: visitant
  embedded_port: 1883

outbox:
  max_events: 100000    # past this, whole visits are dropped, oldest first

history:
  enabled: true         # false also turns off the last_seen topics
  days: 30
  pictures: known       # whose visits keep their best face: none, known or all
  picture_hours: 24     # how long that lasts when the visit is not a known person's

home_assistant:
  enabled: false
  discovery_prefix: homeassistant
  pause_switch: false   # lets whoever can publish to the broker pause a camera
  pictures: none        # whose face is published with a verdict: none, known or all

listen: 127.0.0.1:8642  # the console, the API, /healthz, /readyz and /metrics
print_login_link: true  # at each start; turn it off where others read the log
device: auto            # or cpu, or cuda

# agent: hall-box                  # this agent's id; by default from the host name
# state: /var/lib/visitant         # everything stored; by default the user's data folder
# models: /opt/visitant/models     # the model files; by default downloaded once
# database: postgresql://visitant:password@db/visitant    # or database_file; by default SQLite

recognition:
  wrong_name_rate: 0.005    # the share of strangers' visits that may get a name
  every_frame: false        # embed every tracked face of every frame
