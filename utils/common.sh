# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it enters the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the Debian packages that are missing.
install_packages() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing ${missing[*]}"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Ends the script unless the tool $1 has version $2 or a later one. Debian 12
# has no such packages.
require() {
  local found
  found=$("$1" --version 2>&1 | grep -m1 -oE '[0-9]+(\.[0-9]+)+$') || found=
  if [[ -z $found ]] || dpkg --compare-versions "$found" lt "$2"; then
    echo "error: hpf needs $3, but the $1 on the PATH is ${found:-missing}" >&2
    exit 1
  fi
}

# Installs what the products, tests and benchmarks need.
install_requirements() {
  require g++ 16 "GCC 16"
  require cmake 4.4 "CMake 4.4"
  install_packages ccache gfortran make ninja-build \
    clang-22 clang-tools-22 lld-22 llvm-22-dev llvm-22-tools \
    libmlir-22-dev mlir-22-tools flang-22 libflang-22-dev \
    libopenmpi-dev openmpi-bin libscalapack-openmpi-dev libmpich-dev mpich \
    libopenblas-dev scalapack-mpi-test \
    libgtest-dev libgmock-dev chromium iproute2 \
    python3 python3-matplotlib python3-numpy python3-psutil python3-tqdm \
    git python3-hypothesis python3-mpi4py python3-mpi4py-fft python3-pip
}

# Installs all that, and builds in build/.
build() {
  install_requirements
  # Clang compiles code that uses MLIR twice as fast as GCC, and clang-tidy
  # reads its precompiled headers. The C++ library is GCC's either way.
  local library
  library=--gcc-install-dir=$(realpath "$(dirname "$(g++ -print-libgcc-file-name)")")
  CXX=clang++-22 CXXFLAGS=$library CC=clang-22 \
    cmake -S . -B build -G Ninja --log-level=WARNING
  cmake --build build
}
