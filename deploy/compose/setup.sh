#!/bin/sh
# Makes random passwords and a settings file in private/, and keeps those that exist.
set -eu
cd "$(dirname "$0")"

# Each container has a user of its own that must read its files. The folder keeps the host's users out.
umask 022
install -d -m 700 private
mkdir -p private/config
for name in mqtt grafana; do
    [ -s "private/$name" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"private/$name"
done
[ -e private/config/visitant.yaml ] || cat >private/config/visitant.yaml <<'END'
# docs/configuration.md lists every setting, and compose.yaml sets the broker.
# After a change: docker compose restart agent

cameras:
#  - id: front-door
#    url: rtsp://viewer@192.168.1.20/main
#    password: 'p@ss/word'
END

echo "List your cameras in $PWD/private/config/visitant.yaml."
echo "The passwords are in private/mqtt (user visitant) and private/grafana (user admin)."
