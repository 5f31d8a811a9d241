#!/bin/bash
# Validators for the three specs, Schemathesis to test the service against openapi.yaml, and curl for the demo.
source "$(dirname "$0")/../lib.sh"

command -v curl >/dev/null || apt_install curl
pip_install schemathesis schemathesis==4.32.5 openapi-spec-validator==0.9.0

npm_install asyncapi @asyncapi/parser@3.6.6
