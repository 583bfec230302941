#!/usr/bin/env bash
# Checks that every dependency has a wheel for each row of the table in docs/systems.md. It needs uv.
set -euo pipefail
cd "$(dirname "$0")/../.."
export MACOSX_DEPLOYMENT_TARGET=14.0

for system in {x86_64,aarch64}-manylinux_2_28 {x86_64,aarch64}-apple-darwin x86_64-pc-windows-msvc; do
    for version in 3.11 3.12 3.13 3.14; do
        extra=(--extra semantic)
        [ "$system $version" != "x86_64-apple-darwin 3.14" ] || extra=()
        uv pip compile -q pyproject.toml "${extra[@]}" --only-binary :all: \
            --python-platform "$system" --python-version "$version" > /dev/null
        echo "$system $version ${extra[*]}"
    done
done
