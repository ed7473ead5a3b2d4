name: Tests and matches

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: pip install ".[dev]"
      - run: pre-commit run --all-files --show-diff-on-failure
      - run: pytest -n auto

  matches:
    name: Matches in the sandbox
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install .
      - name: Play
        run: >
          holdfast match --engine sandbox --race terran --race zerg --race protoss
          --build rush --build macro --difficulty hard --games 2 --minutes 30 --timeout 600
          --min-win-rate 0.8 --junit games/match/junit.xml
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('games/match/summary.md') != '' }}
        run: |
          cat games/match/summary.md >> "$GITHUB_STEP_SUMMARY"
          holdfast review games/match
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sandbox-match
          path: games/match
