#!/bin/bash
# Builds in build-sanitized/ with GCC and its address and undefined-behaviour
# sanitizers, and runs the tests there. Arguments go to ctest.

# shellcheck source=utils/common.sh
source "$(dirname "$0")/common.sh"

install_requirements
# Optimising instrumented code would take most of an hour.
cmake -S . -B build-sanitized -G Ninja --log-level=WARNING -DHPF_SANITIZE=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-DNDEBUG
cmake --build build-sanitized
ctest --test-dir build-sanitized --output-on-failure --no-tests=error "$@"
