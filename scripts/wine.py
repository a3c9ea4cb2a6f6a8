"""Running Windows programs: a desktop for them, and a Direct3D layer beside them."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from project import BUILD, IS_BUNDLE, PREBUILT, build_files, run_quietly
from vulkan import Environment

DLLS = {"d3d8": ["d3d8.dll"], "d3d9": ["d3d9.dll"], "d3d11": ["d3d11.dll", "dxgi.dll", "d3d10core.dll"]}
DLLS["d3d10"] = DLLS["d3d11"]
LAYERS = ["decant", "dxvk", "wined3d"]


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def dxvk(architecture: str) -> Path:
    """Debian's build of DXVK, fetched on first use."""
    folder = (PREBUILT if IS_BUNDLE else BUILD) / "dxvk" / architecture
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        package = {"x64": "dxvk-wine64", "x32": "dxvk-wine32:i386"}[architecture]
        print(f"Downloading {package} into {folder}")
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            scratch = Path(name)
            run_quietly("apt-get", "download", package, cwd=scratch)
            run_quietly("dpkg-deb", "-x", next(scratch.glob("*.deb")), scratch / "package")
            (scratch / "dlls").mkdir()
            for file in (scratch / "package").rglob("*.dll.so"):
                shutil.copy(file, scratch / "dlls" / file.stem)
            shutil.copy(next(scratch.glob("package/usr/share/doc/*/copyright")), scratch / "dlls")
            (scratch / "dlls").rename(folder)
    return folder


def install(program: Path, architecture: str, layer: str, api: str) -> tuple[list[str], Environment]:
    """Puts a program in a folder with a layer's DLLs. Returns the command that runs it, and what that needs in its
    environment so that it cannot fall back to Wine's own."""
    names = DLLS.get(api, [])
    if layer == "decant":
        dlls = build_files(architecture, names)
    else:
        dlls = [dxvk(architecture) / name for name in names if layer == "dxvk"]
    folder = BUILD / "run" / f"{program.stem}-{architecture}-{layer}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in (program, *dlls):
        (folder / file.name).symlink_to(file)
    overrides = "".join(f";{Path(name).stem}=n" for name in names if layer != "wined3d")
    return ["wine", str(folder / program.name)], {"WINEDLLOVERRIDES": "winedbg.exe=" + overrides}


@contextlib.contextmanager
def desktop(on_screen: bool = False, name: str = "hidden") -> Iterator[Environment]:
    """Gives the environment of a running Wine, on the user's display or on a hidden one. The hidden one has Wine's
    virtual desktop, which supplies the display modes that Xvfb lacks. Those with one name take turns."""
    for program in "wine", "wineserver", *([] if on_screen else ["Xvfb"]):
        if not shutil.which(program):
            sys.exit(f"dev: {program} is not on PATH")
    prefix = BUILD / "wine" / ("screen" if on_screen else name)
    prefix.mkdir(parents=True, exist_ok=True)
    environment = {"WINEDEBUG": "-all", "DXVK_LOG_LEVEL": "none", **os.environ, "WINEPREFIX": str(prefix)}
    # No offers to download Mono or Gecko, and no entries in the user's menus.
    environment["WINEDLLOVERRIDES"] = "mscoree,mshtml,winemenubuilder.exe="

    def call(*command: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    with contextlib.ExitStack() as stack:
        fcntl.flock(stack.enter_context(open(prefix / "lock", "w")), fcntl.LOCK_EX)
        if not on_screen:
            command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"]
            server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            stack.callback(server.terminate)
            assert server.stdout
            number = server.stdout.readline().strip() or sys.exit("dev: Xvfb did not start")
            environment["DISPLAY"] = ":" + number
            environment.pop("WAYLAND_DISPLAY", None)
        stack.callback(call, "wineserver", "-w")
        stack.callback(call, "wineserver", "-k")
        call("wineserver", "-k")  # left by a run that was killed
        if not (prefix / "ready").exists():
            print(f"Making a Wine prefix in {prefix}")
            call("wine", "wineboot").check_returncode()
            if not on_screen:
                explorer = r"HKCU\Software\Wine\Explorer"
                settings = (explorer, "Desktop", "Default"), (explorer + r"\Desktops", "Default", "1280x960")
                for key, setting, value in settings:
                    call("wine", "reg", "add", key, "/v", setting, "/d", value, "/f").check_returncode()
            call("wineserver", "-w")
            (prefix / "ready").touch()
        call("wineserver", "-p")
        call("wine", "wineboot")
        yield environment


def keep_open(desktop: Environment) -> None:
    """Wine closes its desktop a moment after the last program. The one that opens it again loses 180 MiB of address
    space, and one that starts just then dies of an X error. This leaves a program running until Wine is stopped."""
    quiet = subprocess.DEVNULL
    subprocess.Popen(["wine", "notepad"], env=desktop, stdin=quiet, stdout=quiet, stderr=quiet)
    time.sleep(3)  # so that this is the program that opens it
