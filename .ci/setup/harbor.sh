#!/bin/bash
# Harbor, whose own task model loads what `kit --format harbor` writes. It needs a newer Python than Debian's.
source "$(dirname "$0")/../lib.sh"

version=0.26.0
conda_install harbor python=3.13 pip
compgen -G "$TOOLS/harbor/lib/python3.13/site-packages/harbor-$version.dist-info" >/dev/null ||
  "$TOOLS/harbor/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile "harbor==$version"

# The image that a task names has this Node.
conda_install node24 'nodejs=24'
