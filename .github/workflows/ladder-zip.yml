name: Ladder zip

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    runs-on: ubuntu-latest
    # The ladder's own Debian release. Kernels built on a newer glibc would not load there.
    container: python:3.12-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: pip install .
      - run: holdfast ladder pack
      - run: holdfast ladder check dist/holdfast.zip --minutes 15
      # GitHub zips an artefact itself. Given the contents, its download is ready for the ladder.
      - run: python -m zipfile --extract dist/holdfast.zip dist/contents
      - uses: actions/upload-artifact@v4
        with:
          name: holdfast
          path: dist/contents
          if-no-files-found: error
