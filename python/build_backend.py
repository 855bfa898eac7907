"""Lets pip build the package with CMake, and with nothing from an index.

The setting `build-dir` names a build folder that is configured already.
"""

import base64
import hashlib
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Mapping, Optional
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parents[1]
VERSION = re.findall(r"project\(hpf VERSION (\S+)",
                     (ROOT / "CMakeLists.txt").read_text())[0]
# The library is called through ctypes, so it suits any interpreter.
TAG = f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}"
METADATA = f"""\
Metadata-Version: 2.1
Name: hpf
Version: {VERSION}
Summary: Block-cyclically distributed arrays with NumPy's slicing
Requires-Python: >=3.10
Requires-Dist: numpy>=1.24
Requires-Dist: mpi4py>=3.1
"""
WHEEL = f"""\
Wheel-Version: 1.0
Generator: hpf
Root-Is-Purelib: false
Tag: {TAG}
"""
Settings = Optional[Mapping[str, str]]


def _configure(build: Path) -> None:
    subprocess.run([
        "cmake", "-S", ROOT, "-B", build, "-G", "Ninja",
        "-DHPF_INCLUDE_TESTS=OFF", "-DHPF_ENABLE_FORTRAN=OFF",
        *([] if shutil.which("ccache") else ["-DCMAKE_CXX_COMPILER_LAUNCHER="])
    ], check=True)


def _build_files(settings: Settings) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        build = Path((settings or {}).get("build-dir", scratch))
        if build == Path(scratch):
            _configure(build)
        subprocess.run(["cmake", "--build", build, "--target", "hpf-python"],
                       check=True)
        return {f"hpf/{path.name}": path.read_bytes()
                for path in sorted(build.glob("python/hpf/*"))
                if path.is_file()}


def _describe(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest())
    return f"{name},sha256={digest.decode().rstrip('=')},{len(contents)}\n"


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: Optional[str] = None) -> str:
    info = f"hpf-{VERSION}.dist-info"
    files = _build_files(config_settings)
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = WHEEL.encode()
    record = "".join(_describe(*file) for file in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    name = f"hpf-{VERSION}-{TAG}.whl"
    with ZipFile(Path(wheel_directory, name), "w", ZIP_DEFLATED) as wheel:
        for path, contents in files.items():
            wheel.writestr(path, contents)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: Settings = None) -> str:
    """Without this, pip would compile everything twice."""
    info = Path(metadata_directory, f"hpf-{VERSION}.dist-info")
    info.mkdir()
    (info / "METADATA").write_text(METADATA)
    return info.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    stem = f"hpf-{VERSION}"
    subprocess.run(
        ["git", "archive", f"--prefix={stem}/",
         f"--add-virtual-file={stem}/PKG-INFO:{METADATA}", "-o",
         Path(sdist_directory, f"{stem}.tar.gz"), "HEAD"], check=True)
    return f"{stem}.tar.gz"
