#!/bin/sh
# Pins the newest dependencies that pyproject.toml allows, for Python 3.11 on Linux. Needs uv.
set -eu
cd "$(dirname "$0")"

resolve() {
    uv pip compile --quiet --no-header --no-annotate --python-version 3.11 \
        --python-platform x86_64-manylinux_2_36 "$@"
}

pins=$(resolve ../../pyproject.toml --extra heic --extra postgres)
runtime=$(echo "$pins" | grep '^onnxruntime==')
echo "$pins" | grep -vxF "$runtime" >common.txt
cuda=$(echo "onnxruntime-gpu[cuda,cudnn]==${runtime#*==}" | resolve - --constraints common.txt)
printf -- '-r common.txt\n%s\n' "$runtime" >cpu.txt
printf -- '-r common.txt\n%s\n' "$cuda" | grep -vxFf common.txt >cuda.txt
