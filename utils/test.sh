#!/bin/bash
# Installs what is missing, builds everything and runs all tests. Arguments go
# to ctest.

# shellcheck source=utils/common.sh
source "$(dirname "$0")/common.sh"

build
ctest --test-dir build --output-on-failure --no-tests=error "$@"
