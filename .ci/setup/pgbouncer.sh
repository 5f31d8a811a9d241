source "$(dirname "$0")/../lib.sh"
apt_install libc-ares2 libevent-2.1-7
deb_unpack pgbouncer
