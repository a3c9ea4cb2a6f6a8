"""A user's home folder for one test: a release with tiny DLLs, a prefix, games, and the stand-in for Wine."""

import functools
import os
import shutil
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path

import stand_in
from project import build_files
from vulkan import Environment

DLLS = ["d3d8", "d3d9", "d3d10core", "d3d11", "dxgi"]
OURS = {f'"{name}"': '"native,builtin"' for name in DLLS}
Snapshot = dict[str, tuple[int, bytes]]


@functools.cache
def built(name: str) -> Path:
    return build_files("sanitized", [name])[0]


def program(bits: int, machine: int = 0, characteristics: int = 2, managed_flags: int | None = None) -> bytes:
    """The headers of an .exe, with one section."""
    data = bytearray(b"MZ".ljust(0x400, b"\0"))
    struct.pack_into("<I", data, 0x3C, 0x80)
    usual_machine, magic = {32: (0x14C, 0x10B), 64: (0x8664, 0x20B)}[bits]
    struct.pack_into("<4sHH12xHHH", data, 0x80, b"PE", machine or usual_machine, 1, 224, characteristics, magic)
    struct.pack_into("<I", data, 0x98 + 92, 16)
    struct.pack_into("<8s4I", data, 0x98 + 224, b".text", 0x200, 0x2000, 0x200, 0x200)
    if managed_flags is not None:
        struct.pack_into("<II", data, 0x98 + 96 + 14 * 8, 0x2008, 72)
        struct.pack_into("<I", data, 0x208 + 16, managed_flags)
    return bytes(data)


def snapshot(top: Path) -> Snapshot:
    """Every file, link and folder below, with its type, permissions and content."""
    found = {}
    for folder, folders, files in os.walk(top):
        for path in (Path(folder, name) for name in folders + files):
            content = bytes(path.readlink()) if path.is_symlink() else path.read_bytes() if path.is_file() else b""
            found[str(path.relative_to(top))] = path.lstat().st_mode, content
    return found


def expect_same(before: Snapshot, after: Snapshot, when: str = "") -> None:
    differing = sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))
    assert not differing, f"{when} these differ: {differing}"


def expect_in(part: str, text: str) -> None:
    assert part in text, f"no {part!r} in:\n{text}"


def call(*command: str | Path, environment: Environment, cwd: Path, status: int | None = 0,
         patience: int = 120) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, env=environment, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, errors="surrogateescape", timeout=patience)
    assert status in (None, done.returncode), f"{command} gave {done.returncode}:\n{done.stdout}"
    return done


class Home:
    def __init__(self, scratch: Path, get_desktop: Callable[[], Environment]) -> None:
        self.scratch = scratch
        self.get_desktop = get_desktop
        self.top = scratch / "home"
        self.prefix = self.top / ".wine"
        self.release = scratch / "release"
        stand_in.make_prefix(str(self.prefix))
        (self.release / "bin").mkdir(parents=True)
        shutil.copy(built("decant"), self.release / "bin")
        self.publish("first")
        (scratch / "path").mkdir()
        (scratch / "path/wine").symlink_to(stand_in.__file__)
        # The command leaves its memory to the system.
        self.environment = {"HOME": str(self.top), "PATH": f"{scratch}/path:{os.environ['PATH']}", "LC_ALL": "C.UTF-8",
                            "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:exitcode=99",
                            "UBSAN_OPTIONS": "halt_on_error=1:exitcode=99"}

    def publish(self, version: str) -> None:
        for bits in 32, 64:
            (self.release / f"x{bits}").mkdir(exist_ok=True)
            for name in DLLS:
                (self.release / f"x{bits}/{name}.dll").write_text(f"{version} {name} {bits}")

    def game(self, path: str = "game/game.exe", bits: int = 32) -> Path:
        file = self.top / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(program(bits))
        return file

    def attempt(self, *arguments: str | Path, status: int | None = None,
                **variables: str) -> subprocess.CompletedProcess[str]:
        return call(self.release / "bin/decant", *arguments, environment=self.environment | variables, cwd=self.top,
                    status=status)

    def decant(self, *arguments: str | Path, status: int = 0, **variables: str) -> str:
        return self.attempt(*arguments, status=status, **variables).stdout

    def overrides(self, name: str | None) -> dict[str, str] | None:
        """A program's, or the whole prefix's."""
        keys = stand_in.load(str(self.prefix))
        return keys.get(stand_in.spelling(list(keys), f"AppDefaults\\{name}\\DllOverrides" if name else "DllOverrides"))

    def set_value(self, key: str, name: str, data: str) -> None:
        keys = stand_in.load(str(self.prefix))
        stand_in.make_key(keys, key)[f'"{name}"'] = f'"{data}"'
        stand_in.save(str(self.prefix), keys)

    def expect_dlls(self, folder: Path, bits: int, version: str = "first") -> None:
        """They are there, and nothing that Wine could take for them is."""
        for name in DLLS:
            files = [file for file in folder.iterdir() if file.name.lower() == f"{name}.dll"]
            assert [(file.is_symlink(), file.read_text()) for file in files] == [(False, f"{version} {name} {bits}")]

    def snapshot(self) -> Snapshot:
        return snapshot(self.top)
