# Shared by the scripts in .ci/setup. Tools that are not Debian packages go under $TOOLS.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=${PRODUCT_BFF_TOOLS:-$HOME/.cache/product-bff-tools}
mkdir -p "$TOOLS"

# Installs those of the named Debian packages that are missing.
apt_install() {
  local missing=() sudo=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq "${missing[@]}" >/dev/null
}

# pip_install NAME REQUIREMENT...: a virtual environment at $TOOLS/NAME.
pip_install() {
  local dir="$TOOLS/$1"
  shift
  [ -x "$dir/bin/pip" ] || python3 -m venv "$dir"
  "$dir/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
}

# conda_install NAME PACKAGE...: conda-forge packages at $TOOLS/NAME.
conda_install() {
  local dir="$TOOLS/$1"
  shift
  [ -d "$dir/bin" ] || micromamba create --quiet --yes --prefix "$dir" --override-channels -c conda-forge "$@"
}

# deb_unpack PACKAGE: a Debian package's files at $TOOLS/PACKAGE. Installing it would start its daemon.
deb_unpack() (
  [ ! -d "$TOOLS/$1" ] || exit 0
  sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  download=$(mktemp -d)
  trap 'rm -rf "$download"' EXIT
  cd "$download"
  apt-get download -qq "$1" 2>/dev/null || { "${sudo[@]}" apt-get update -qq && apt-get download -qq "$1"; }
  dpkg-deb --extract "$1"_*.deb files
  mv files "$TOOLS/$1"
)

# npm_install NAME PACKAGE@VERSION: an npm package at $TOOLS/NAME, with no install scripts, since some send telemetry.
npm_install() {
  local installed="$TOOLS/$1/.installed-${2##*@}"
  [ ! -e "$installed" ] || return 0
  mkdir -p "$TOOLS/$1"
  npm install --prefix "$TOOLS/$1" --ignore-scripts --no-audit --no-fund --silent "$2"
  touch "$installed"
}
