#!/bin/bash
# usage: utils/lint.sh [REVISION]
#
# Runs the linters on all tracked code. clang-tidy takes as long as a build, so
# with REVISION it reads only the C++ that has changed since then.

# shellcheck source=utils/common.sh
source "$(dirname "$0")/common.sh"

install_packages clang-format-22 clang-tidy-22 flake8 git mypy shellcheck
build

# Runs a command on the files that match the patterns before "--".
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  shift
  echo "== $*"
  git ls-files -z -- "${patterns[@]}" | xargs -0 -r "$@"
}

# Prints a regular expression for each source that clang-tidy has to read. A
# header is read through the source of the same name.
sources_to_tidy() {
  if (($#)); then
    git diff --name-only --diff-filter=d "$1" -- '*.cpp' '*.h'
  else
    git ls-files '*.cpp'
  fi | sed -E 's|.*/(.*)\.[a-z]+$|/\1[.]cpp$|' | sort -u
}

status=0
on_files '*.c' '*.cpp' '*.h' -- clang-format-22 --dry-run -Werror || status=1
on_files '*.sh' .ci/run -- shellcheck || status=1
on_files '*.py' -- /usr/bin/python3 -m flake8 || status=1
on_files '*.py' ':!test' -- /usr/bin/python3 -m mypy || status=1
echo "== clang-tidy-22"
sources_to_tidy "$@" | xargs -r run-clang-tidy-22 -quiet -p build || status=1
exit "$status"
