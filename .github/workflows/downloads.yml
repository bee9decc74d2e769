name: Downloads

# Publishing a release attaches the downloads to it. A run by hand only keeps them as artifacts.
on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs on no system older than the one that made it.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and self-test
        if: runner.os != 'Windows'
        run: ./run build --check
      - name: Build and self-test on Windows
        if: runner.os == 'Windows'
        shell: bash
        run: |
          python -m pip install uv
          uv pip install --system -r pyproject.toml --group build --constraints requirements.lock
          python -m scripts.release.build --check
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ runner.os }}
          path: build/self-test-*
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ runner.os }}
          path: |
            dist/MentalBM-*
            dist/MentalBM.exe
          if-no-files-found: error

  attach:
    # One system's failure does not hold back the others' downloads.
    if: ${{ !cancelled() && github.event_name == 'release' }}
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
          path: downloads
      - run: gh release upload "$TAG" downloads/* --clobber
        env:
          TAG: ${{ github.event.release.tag_name }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
