source "$(dirname "$0")/../lib.sh"
deb_unpack pgbouncer
