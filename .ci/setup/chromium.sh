source "$(dirname "$0")/../lib.sh"
command -v chromium >/dev/null || apt_install chromium
