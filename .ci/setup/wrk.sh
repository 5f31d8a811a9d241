source "$(dirname "$0")/../lib.sh"
apt_install wrk
