#!/bin/sh
# Hashes the password for mosquitto, without showing it in any command's arguments.
set -eu
umask 077
password=$(cat /run/secrets/mqtt)
printf 'visitant:%s\n' "${password:?/run/secrets/mqtt is empty: run setup.sh}" >/tmp/passwords
mosquitto_passwd -U /tmp/passwords
exec mosquitto -c /mosquitto/config/mosquitto.conf
