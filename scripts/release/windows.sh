#!/usr/bin/env bash
# Builds dist/MentalBM.exe under Wine and self-tests it there. Needs root on x86-64 Debian, and
# micromamba. Arguments, if any, go to the Windows Python instead.
# shellcheck disable=SC2016
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

cache="${XDG_CACHE_HOME:-$HOME/.cache}/mentalbm"
system="$cache/wine-root"
windows_python="$system/opt/python"

# Runs a command in the Debian root, where /src/build and /src/dist are the checkout's. The mounts
# and leftover processes end with it. The shell stays as process 1, where xvfb-run would hang.
inside() {
  unshare --mount --pid --fork --kill-child --mount-proc="$system/proc" sh -ec '
    system=$1 checkout=$2; shift 2
    for folder in build dist; do
      mkdir -p "$checkout/$folder" "$system/src/$folder"
      mount --bind "$checkout/$folder" "$system/src/$folder"
    done
    mount -t sysfs -o ro sysfs "$system/sys" # where Wine counts the cores
    chroot "$system" env -i --chdir=/src HOME=/root LANG=C.UTF-8 \
      PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
    exit' sh "$system" "$root" "$@"
}

# With a screen of its own and no network. Wine's console handling needs pipes on both sides.
# Its debugger is off, or a crash would wait for a click.
wine() {
  inside unshare --net env WINEDEBUG=-all \
    WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b' \
    WINEPATH='Z:\opt\python;Z:\opt\python\Library\bin' PYTHONPYCACHEPREFIX='C:\pycache' \
    xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' \
    sh -c 'wine "$@"; status=$?; wineserver --wait; exit $status' sh "$@" </dev/null 2>&1 | cat
}

# Does a step of the set-up unless an earlier run finished it.
once() {
  [ ! -e "$system/done-$1" ] || return 0
  echo "Setting up: $1" >&2
  "$1"
  touch "$system/done-$1"
}

debian_13() { # the Wine of Debian 12 is too old for Qt
  need_debian debootstrap debian-archive-keyring
  rm -rf --one-file-system "$system"
  debootstrap --variant=minbase trixie "$system" >/dev/null
}

wine_packages() {
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends wine wine64 xvfb xauth \
    fonts-liberation fonts-dejavu-core libfontconfig1 libfreetype6 >/dev/null
}

python_for_windows() {
  command -v micromamba >/dev/null || fail "The Windows build needs micromamba."
  rm -rf "$windows_python"
  micromamba create --yes --quiet --root-prefix "$cache/conda" --platform win-64 \
    --prefix "$windows_python" --override-channels --channel conda-forge python=3.11
  # The libraries of this Python that end up in the app. Their licences stay behind otherwise.
  mkdir "$windows_python/library-licences"
  local name licences
  for name in bzip2 libexpat libffi liblzma libzlib vc14_runtime; do
    licences=$(find "$cache/conda/pkgs" -type d -path "*/$name-[0-9]*/info/licenses" -print -quit)
    cp -r "$licences" "$windows_python/library-licences/$name"
  done
}

wine_prefix() {
  wine wineboot --init
  # NumPy aborts on Wine's own C runtime.
  cp "$windows_python/ucrtbase.dll" "$system/root/.wine/drive_c/windows/system32/"
}

[ "$(id -u)" -eq 0 ] || fail "The Windows build needs root, to enter a Debian root with Wine in it."
mkdir -p "$cache"
exec 9>"$cache/lock"
flock --nonblock 9 || fail "Another Windows build is running."
once debian_13
once wine_packages
once python_for_windows
once wine_prefix
need_uv
(cd "$root" && "$uv" pip install --quiet --target "$windows_python/Lib/site-packages" \
  --python-platform x86_64-pc-windows-msvc --python-version 3.11 --only-binary :all: \
  -r pyproject.toml --group build --constraints requirements.lock)
# A build takes minutes. It works on a copy, so that an edit meanwhile cannot mix two versions.
rm -rf --one-file-system "$system/src"
mkdir "$system/src"
cp -a "$root"/{main.py,mentalbm,ui,resources,scripts,docs,build.spec,LICENSE} "$system/src"
if [ $# -eq 0 ]; then set -- -m scripts.release.build --check; fi
wine 'Z:\opt\python\python.exe' "$@"
