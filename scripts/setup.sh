# shellcheck shell=bash disable=SC2154
# Sourced by ./run: gets uv, the locked Python packages and, on Debian, Qt's system libraries.
# Everything here prints to standard error, which keeps the output of commands clean.

venv="${UV_PROJECT_ENVIRONMENT:-$root/.venv}"
qt_libraries=(
  libgl1 libegl1 libglib2.0-0 libfontconfig1 libxkbcommon0 libdbus-1-3 fonts-dejavu-core
  libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
)

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Prints the system's name and those of its ancestors. Fedora, Arch and Macs can have dpkg too.
# shellcheck disable=SC1091
lineage() (
  [ ! -r /etc/os-release ] || source /etc/os-release
  echo "${ID:-} ${ID_LIKE:-}"
)

# Installs those of the named Debian packages that are missing, or prints the line that would.
need_debian() {
  [[ " $(lineage) " =~ \ (debian|ubuntu)\  ]] || return 0
  local installed missing=() package as_root=()
  installed=" $(dpkg-query -W -f='${db:Status-Abbrev}${Package} \n' | sed -n 's/^ii //p' | tr -d '\n')"
  for package in "$@"; do
    # Newer releases add "t64" to some names.
    [[ "$installed" == *" $package "* || "$installed" == *" ${package}t64 "* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    sudo -n true 2>/dev/null ||
      fail "MentalBM needs some system packages. Run this line, then try again:" \
        "  sudo apt-get update && sudo apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# As need_debian, and Python with them, so that a user without rights is given a single line.
need_system() {
  uv=$(command -v uv || echo "$root/.tools/bin/uv")
  if [ ! -x "$uv" ] && ! python3 -c 'import ensurepip' 2>/dev/null; then
    set -- python3 python3-venv ca-certificates "$@"
  fi
  [ $# -eq 0 ] || need_debian "$@"
}

need_test_tools() {
  # For the web page's tests, which are skipped without it. Ubuntu has it only as a snap.
  local browser=()
  if [[ "$(lineage)" == "debian "* ]]; then browser=(chromium chromium-driver); fi
  need_system "${qt_libraries[@]}" ${browser[@]+"${browser[@]}"}
  need_packages test
}

need_build_tools() {
  # PyInstaller reads libraries with objdump, and needs Python as a shared library.
  local tools=(binutils xvfb) python="$venv/bin/python"
  [ -x "$python" ] || python=$(command -v python3 || echo /usr/bin/python3)
  if [[ "$(readlink -m "$python" 2>/dev/null)" == /usr/bin/* ]]; then tools+=(libpython3-dev); fi
  need_system "${qt_libraries[@]}" "${tools[@]}"
  need_packages build
}

need_uv() {
  need_system
  [ ! -x "$uv" ] || return 0
  command -v python3 >/dev/null || fail "MentalBM needs Python 3 or uv. Install either, then try again."
  echo "Getting uv" >&2
  python3 -m venv --clear "$root/.tools"
  "$root/.tools/bin/python" -m pip install --quiet --disable-pip-version-check uv >&2
}

# Installs the app's locked packages and those of the named dependency groups.
need_packages() {
  need_uv
  local flags=(--python "$venv" -r pyproject.toml --constraints requirements.lock) group
  for group in "$@"; do flags+=(--group "$group"); done
  if [ -x "$venv/bin/python" ]; then
    flags+=(--quiet)
  else
    "$uv" venv --quiet --clear --project "$root" "$venv" >&2
  fi
  (cd "$root" && "$uv" pip install "${flags[@]}" >&2)
}

# Rewrites the lock from pyproject.toml. It holds versions and hashes but no addresses, so it
# works with whichever package index a machine is set up for.
relock() {
  need_uv
  (cd "$root" && "$uv" pip compile --quiet --universal --generate-hashes --python-version 3.11 \
    --custom-compile-command "./run lock" pyproject.toml \
    --group test --group lint --group build --group bench --group fit -o requirements.lock "$@")
}
