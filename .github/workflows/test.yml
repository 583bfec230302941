name: Tests
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
        with:
          # mdmem checks its own memories against this history.
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make .venv/installed-dev && .venv/bin/playwright install --with-deps chromium
      - run: make test
        env:
          REQUIRE_BROWSER: "1"
          REQUIRE_GH: "1"
      - run: make test-git

  # Other tests need what these systems lack, such as file names that are not Unicode.
  others:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install '.[semantic,dev]'
      - run: python -m pytest -q -n auto $(cat tests/systems/portable.txt) tests/git/test_settings.py tests/git/test_filters.py

  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx install uv
      - run: make test-wheels
