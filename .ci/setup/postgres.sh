# Debian's PostgreSQL. Tests start clusters of their own from its programs, and find its processes with ps.
source "$(dirname "$0")/../lib.sh"

compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql
command -v ps >/dev/null || apt_install procps
