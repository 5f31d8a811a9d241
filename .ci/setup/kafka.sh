# Apache Kafka's jars (server and Java client), and kcat.
source "$(dirname "$0")/../lib.sh"

apt_install kcat openssl
command -v javac >/dev/null || apt_install default-jdk-headless
command -v mvn >/dev/null || apt_install maven

pom=$ROOT/test/interop/kafka/jars/pom.xml
dir=$TOOLS/kafka
if ! cmp -s "$pom" "$dir/pom.xml"; then
  rm -rf "$dir"
  mvn --batch-mode --quiet --file "$pom" org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$dir/libs"
  cp "$pom" "$dir/pom.xml"
fi
