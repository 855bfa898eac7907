"""Configures lit, which provides `config` and `lit_config`."""

import os
import shutil
import subprocess
import sys

import lit.formats

config.name = "hpf"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.hpf_source_dir, "test")
config.test_exec_root = os.path.join(config.hpf_build_dir, "test")
lit_config.maxIndividualTestTime = 600

# Tests name hpf-opt, hpfc, FileCheck, not and mlir-translate as a user would.
config.environment["PATH"] = os.pathsep.join([
    os.path.join(config.hpf_build_dir, "bin"),
    config.llvm_tools_dir,
    config.environment["PATH"],
])

# Tests run side by side, perhaps as root, with more ranks than cores.
config.environment.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_mpi_yield_when_idle="1",
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_btl_vader_single_copy_mechanism="none",
)

include_dirs = [os.path.join(config.hpf_source_dir, "include"),
                *config.mpi_include_dirs]
config.substitutions += [
    ("%mpirun", f"timeout 300 {config.mpiexec}"),
    ("%python", sys.executable),
    ("%cxx", " ".join([config.cxx, config.cxx_flags,
                       "-std=c++23 -DOMPI_SKIP_MPICXX",
                       *(f"-I{path}" for path in include_dirs)])),
    ("%{cxx-compiler}", config.cxx),
    ("%{cxx-flags}", config.cxx_flags),
    ("%{source}", config.hpf_source_dir),
    ("%{build}", config.hpf_build_dir),
]

if shutil.which("mpicc.mpich"):
    config.available_features.add("mpich")
if config.has_fortran:
    config.available_features.add("fortran")

# MPI leaks, and LLVM's libraries do not unpoison what its headers poison. A
# program that is not instrumented itself must load the sanitizer first.
if config.sanitizes:
    config.available_features.add("sanitizers")
    config.environment["ASAN_OPTIONS"] = (
        "detect_leaks=0:allow_user_poisoning=0:allocator_may_return_null=1:"
        "detect_stack_use_after_return=0:verify_asan_link_order=0")
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"
    config.sanitizer_library = subprocess.check_output(
        [config.cxx, "-print-file-name=libasan.so"], text=True).strip()

# `lit -Dlarge=1` adds the tests that take many gigabytes.
if lit_config.params.get("large"):
    config.available_features.add("large")

with open("/proc/cpuinfo") as cpuinfo:
    if "avx2" in cpuinfo.read().split():
        config.available_features.add("avx2")

# A container may forbid them.
if subprocess.run(["unshare", "-rmn", "mount", "-t", "tmpfs", "none", "/run"],
                  capture_output=True).returncode == 0:
    config.available_features.add("namespaces")
