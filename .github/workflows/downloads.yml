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
        include:
          # A Linux build runs on no system older than the one that made it.
          - os: ubuntu-latest
            container: ubuntu:22.04
          - os: windows-latest
          # Left alone, uv would take the NumPy that needs macOS 14.
          - os: macos-latest
            wheels: --python-platform aarch64-apple-darwin
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - name: Prepare the container
        if: matrix.container
        # python3 brings the libraries that any Python needs. The runner's own Pythons need a newer
        # C library, so setup-python gets an empty folder, and fetches one made for this system.
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git lsb-release python3
          mkdir /opt/pythons
          echo AGENT_TOOLSDIRECTORY=/opt/pythons >>"$GITHUB_ENV"
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and self-test on Linux
        if: runner.os == 'Linux'
        run: ./run build --check --release
      - name: Build and self-test elsewhere
        if: runner.os != 'Linux'
        shell: bash
        run: |
          python -m pip install uv
          uv pip install --system ${{ matrix.wheels }} \
            -r pyproject.toml --group build --constraints requirements.lock
          python -m scripts.release.build --check --release
        env:
          MACOSX_DEPLOYMENT_TARGET: "12.0"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ runner.os }}
          path: build/self-test-*
      - uses: actions/upload-artifact@v7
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
      - uses: actions/download-artifact@v8
        with:
          pattern: download-*
          merge-multiple: true
          path: downloads
      - run: gh release upload "$TAG" downloads/* --clobber
        env:
          TAG: ${{ github.event.release.tag_name }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
