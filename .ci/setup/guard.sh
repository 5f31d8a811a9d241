# The test runners whose reports the guard reads, and the linter for its workflows.
source "$(dirname "$0")/../lib.sh"

compgen -G "$TOOLS/guard-pytest/lib/*/site-packages/pytest_rerunfailures*" >/dev/null ||
  pip_install guard-pytest 'pytest>=8,<10' pytest-rerunfailures
[ -x "$TOOLS/guard-go/gotestsum" ] || GOBIN="$TOOLS/guard-go" go install gotest.tools/gotestsum@v1.13.0
conda_install guard-actionlint actionlint shellcheck
[ -x "$TOOLS/guard-vitest/node_modules/.bin/vitest" ] ||
  npm install --prefix "$TOOLS/guard-vitest" --ignore-scripts --no-audit --no-fund --silent vitest@4
# Gradle runs on the machine's JDK, and takes JUnit from Maven's local repository.
conda_install guard-gradle --no-deps gradle=9.3.1

# One run fetches Maven's plugins, so that the tests can run offline.
project="$ROOT/test/interop/guard/projects/surefire"
if ! cmp -s "$project/pom.xml" "$TOOLS/guard-maven/pom.xml"; then
  rm -rf "$TOOLS/guard-maven"
  mkdir "$TOOLS/guard-maven"
  cp -r "$project" "$TOOLS/guard-maven/project"
  mvn --batch-mode --quiet --file "$TOOLS/guard-maven/project/pom.xml" -Dmaven.test.failure.ignore test >"$TOOLS/guard-maven/log" 2>&1 ||
    { cat "$TOOLS/guard-maven/log"; exit 1; }
  cp "$project/pom.xml" "$TOOLS/guard-maven/pom.xml"
fi
