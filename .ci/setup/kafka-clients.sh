# The Go and Python clients that are run against the capture broker.
source "$(dirname "$0")/../lib.sh"

clients=$ROOT/test/interop/kafka/clients
pip_install kafka-python --requirement "$clients/requirements.txt"

if ! command -v go >/dev/null; then
  conda_install go go-nocgo
  PATH=$TOOLS/go/bin:$PATH
fi
CGO_ENABLED=0 go build -C "$clients/go" -buildvcs=false -o "$TOOLS/kafka-go-producer" .
