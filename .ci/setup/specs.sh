#!/bin/bash
# Validators for the three specs, Schemathesis to test the service against openapi.yaml, and curl for the demo.
source "$(dirname "$0")/../lib.sh"

command -v curl >/dev/null || apt_install curl
pip_install schemathesis schemathesis==4.32.5 openapi-spec-validator==0.9.0

ASYNCAPI_PARSER=3.6.6
installed="$TOOLS/asyncapi/.installed-$ASYNCAPI_PARSER"
if [ ! -e "$installed" ]; then
  mkdir -p "$TOOLS/asyncapi"
  # Install scripts stay off: one of the parser's dependencies uses them for telemetry.
  npm install --prefix "$TOOLS/asyncapi" --ignore-scripts --no-audit --no-fund --silent \
    "@asyncapi/parser@$ASYNCAPI_PARSER"
  touch "$installed"
fi
