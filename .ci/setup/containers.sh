source "$(dirname "$0")/../lib.sh"
conda_install node24 'nodejs=24'
conda_install compose docker-compose
apt_install openssl util-linux
