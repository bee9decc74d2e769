#!/bin/sh
# Puts MentalBM in this user's menu and lets it open .mbm files. --remove undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data="${XDG_DATA_HOME:-$HOME/.local/share}"
entry="$data/applications/mentalbm.desktop"
file_type="$data/mime/packages/mentalbm.xml"
icon="$data/icons/hicolor/256x256/apps/mentalbm.png"

case "${1:-}" in
  "")
    case "$here" in *%*) # even escaped, it makes GNOME ignore the entry
      echo "The menu cannot start a program whose path has a % sign. Move this folder first." >&2
      exit 2
      ;;
    esac
    install -D -m 644 "$here/mentalbm.xml" "$file_type"
    install -D -m 644 "$here/mentalbm.png" "$icon"
    mkdir -p "$data/applications"
    # An entry's command is unescaped twice: as a value, then as a quoted argument.
    program=$(printf '%s' "$here/MentalBM" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g')
    {
      grep -v '^Exec=' "$here/mentalbm.desktop"
      printf 'Exec="%s" %%f\n' "$program"
    } >"$entry"
    echo "MentalBM is in your menu. Run this again if you move its folder."
    ;;
  --remove)
    rm -f "$entry" "$file_type" "$icon"
    echo "MentalBM is no longer in your menu."
    ;;
  *)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
# A desktop without these tools reads the folders directly.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
