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
  "$dir/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# conda_install NAME PACKAGE...: conda-forge packages at $TOOLS/NAME.
conda_install() {
  local dir="$TOOLS/$1"
  shift
  [ -d "$dir/bin" ] || micromamba create --quiet --yes --prefix "$dir" --override-channels -c conda-forge "$@"
}
