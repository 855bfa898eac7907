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

# Installs what the products, tests and benchmarks need, and builds in build/.
build() {
  install_packages ccache cmake gcc g++ gfortran ninja-build \
    clang-22 clang-tools-22 lld-22 llvm-22-dev llvm-22-tools \
    libmlir-22-dev mlir-22-tools flang-22 libflang-22-dev gfortran \
    libopenmpi-dev openmpi-bin libscalapack-openmpi-dev \
    libopenblas-dev scalapack-mpi-test \
    libgtest-dev libgmock-dev chromium iproute2 \
    python3 python3-matplotlib python3-numpy python3-psutil python3-tqdm \
    git python3-hypothesis python3-mpi4py python3-mpi4py-fft python3-pip
  cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING
  cmake --build build
}
