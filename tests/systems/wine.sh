#!/usr/bin/env bash
# Runs pytest on Windows' own Python under Wine. It needs wine, micromamba and uv, and keeps its set-up in WINDOWS_DIR.
set -euo pipefail
cd "$(dirname "$0")/../.."
home="${WINDOWS_DIR:-$PWD/.venv/windows}"
version=3.12

if [ ! -e "$home/python/python.exe" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create -q -y --platform win-64 -p "$home/python" -c conda-forge "python=$version"
fi
# Unlike pip, uv also reads the dependencies' markers as Windows would.
uv pip install -q --target "$home/python/Lib/site-packages" --python-platform windows --python-version "$version" \
    --only-binary :all: -r pyproject.toml pytest hypothesis

# Wine 8 aborts on the WMI query that `platform` makes. Without that library, Python asks in another way.
export WINEDLLOVERRIDES="wbemprox,winedbg.exe="
export WINEPREFIX="$home/wine" WINEDEBUG=-all MDMEM_WITHOUT_GIT=1 PYTHONPATH="Z:$PWD"
unset PYTHONDONTWRITEBYTECODE
# Python under Wine fails on a standard stream that is a terminal or a file, so both are pipes.
: | wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider -W ignore::pytest.PytestConfigWarning "$@" 2>&1 | cat
