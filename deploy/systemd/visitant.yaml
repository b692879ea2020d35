# docs/configuration.md lists every setting. After a change: systemctl restart visitant

cameras:
#  - id: front-door
#    url: rtsp://viewer@192.168.1.20/main
#    password_file: credentials/front-door

mqtt:
  url: mqtt://127.0.0.1:1883
  username: visitant
  password_file: $CREDENTIALS_DIRECTORY/mqtt
