# Builds the Spring Boot candidate into $TOOLS/spring-boot/app.jar, unless its sources are unchanged.
source "$(dirname "$0")/../lib.sh"
command -v javac >/dev/null || apt_install default-jdk-headless

out="$TOOLS/spring-boot"
cd "$ROOT/test/interop/spring-boot"
sources=$(find pom.xml src -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
if [ -f "$out/app.jar" ] && [ "$(cat "$out/sources.sha256" 2>/dev/null)" = "$sources" ]; then exit 0; fi

command -v mvn >/dev/null || apt_install maven
rm -rf target
mvn --batch-mode --quiet -Dmaven.test.skip=true package
mkdir -p "$out"
# A rename, so that a service running from the old jar keeps it.
cp target/app.jar "$out/app.jar.new"
mv "$out/app.jar.new" "$out/app.jar"
echo "$sources" >"$out/sources.sha256"
