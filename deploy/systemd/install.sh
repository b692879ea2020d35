#!/bin/sh
# Installs or upgrades the service from this checkout, and keeps its settings and state. Needs root.
# Usage: install.sh [cpu|cuda]
set -eu
umask 022
cd "$(dirname "$0")"

../install-venv.sh /opt/visitant "${1:-cpu}"
install -m 644 environment /opt/visitant/
install -m 755 visitant /usr/local/bin/
install -m 644 visitant.service /etc/systemd/system/

getent passwd visitant >/dev/null ||
    useradd --system --user-group --groups video --home-dir /var/lib/visitant --shell /usr/sbin/nologin visitant
install -d -o visitant -g visitant -m 700 /var/lib/visitant /var/cache/visitant
# New files in these folders take their group, so that the service can read them.
install -d -g visitant -m 2750 /etc/visitant /etc/visitant/credentials
[ -e /etc/visitant/visitant.yaml ] || install -g visitant -m 640 visitant.yaml /etc/visitant/
[ -e /etc/visitant/credentials/mqtt ] || install -g visitant -m 640 /dev/null /etc/visitant/credentials/mqtt

echo "Edit /etc/visitant/visitant.yaml, and put the broker's password in /etc/visitant/credentials/mqtt."
echo "Then: systemctl daemon-reload && systemctl enable visitant && systemctl restart visitant"
