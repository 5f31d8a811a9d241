# Debian's nginx. Its package is unpacked and not installed, since installing it starts a daemon on port 80.
source "$(dirname "$0")/../lib.sh"

if ! "$TOOLS/nginx/usr/sbin/nginx" -v 2>/dev/null; then
  sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  download=$(mktemp -d)
  trap 'rm -rf "$download"' EXIT
  cd "$download"
  apt-get download -qq nginx 2>/dev/null || { "${sudo[@]}" apt-get update -qq && apt-get download -qq nginx; }
  dpkg-deb --extract nginx_*.deb "$TOOLS/nginx"
  "$TOOLS/nginx/usr/sbin/nginx" -v
fi
