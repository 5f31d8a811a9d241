# What the other scripts build with. Go and micromamba must be on PATH already.
source "$(dirname "$0")/../lib.sh"
command -v javac >/dev/null || apt_install default-jdk-headless
command -v mvn >/dev/null || apt_install maven
python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
for program in go micromamba; do
  command -v "$program" >/dev/null || { echo "CI needs $program on PATH." >&2; exit 1; }
done
