# Sourced by ./run: gets uv, the locked Python packages and, on Debian, Qt's system libraries.
# Everything here prints to standard error, which keeps the output of commands clean.

venv="${UV_PROJECT_ENVIRONMENT:-$root/.venv}"

# Installs those of the named Debian packages that are missing, or prints the line that would.
need_debian() {
  command -v dpkg-query >/dev/null || return 0
  local installed missing=() package as_root=()
  installed=" $(dpkg-query -W -f='${db:Status-Abbrev}${Package} \n' | sed -n 's/^ii //p' | tr -d '\n')"
  for package in "$@"; do
    # Newer releases add "t64" to some names.
    [[ "$installed" == *" $package "* || "$installed" == *" ${package}t64 "* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ]; then
    if ! sudo -n true 2>/dev/null; then
      echo "MentalBM needs some system packages. Run this line, then try again:" >&2
      echo "  sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

need_qt_libraries() {
  need_debian libgl1 libegl1 libglib2.0-0 libfontconfig1 libxkbcommon0 libdbus-1-3 \
    fonts-dejavu-core libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 \
    libxkbcommon-x11-0
}

need_uv() {
  uv=$(command -v uv || echo "$root/.tools/bin/uv")
  [ ! -x "$uv" ] || return 0
  python3 -c 'import ensurepip' 2>/dev/null || need_debian python3 python3-venv ca-certificates
  if ! command -v python3 >/dev/null; then
    echo "MentalBM needs Python 3 or uv. Install either, then try again." >&2
    exit 1
  fi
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
    --group test --group lint --group build --group bench -o requirements.lock "$@")
}
