#!/bin/sh
# Installs this checkout and its pinned dependencies in a virtual environment, for the images and systemd.
# Usage: install-venv.sh FOLDER cpu|cuda
set -eu
venv=$1
runtime=$2
deploy=$(cd "$(dirname "$0")" && pwd)
case $runtime in
    cpu) other=onnxruntime-gpu ;;
    cuda) other=onnxruntime ;;
    *) echo "error: the runtime is cpu or cuda, not $runtime" >&2; exit 2 ;;
esac

python3 -m venv "$venv"
# The two runtimes overwrite each other's files, so the other goes first, and --no-deps keeps it out.
if "$venv/bin/pip" show --quiet "$other" 2>/dev/null; then
    "$venv/bin/pip" uninstall --yes onnxruntime onnxruntime-gpu
fi
"$venv/bin/pip" install --no-cache-dir --no-deps --requirement "$deploy/requirements/$runtime.txt" "$deploy/.."
