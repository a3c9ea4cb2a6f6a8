"""The tarball and a build from git, used outside the checkout, on the real Wine."""

import contextlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import package
import vulkan
from home import DLLS, Home, Snapshot, call, expect_in, expect_same, snapshot
from project import TOP, build_files, build_room

DEBIAN_12_GLIBC = 2, 36


def run_tool(*command: str | Path, cwd: Path) -> str:
    return call(*command, environment=dict(os.environ), cwd=cwd, patience=1200).stdout


class Player:
    """Has a 32-bit and a 64-bit game, and a prefix that is not made yet."""

    def __init__(self, t: Home, decant: Path) -> None:
        self.top = t.scratch / "a player's home"
        self.prefix = self.top / "prefix"
        self.decant = decant
        self.games = {bits: self.top / f"games/Jeu \u00e9 {bits}/\u00c9t\u00e9 [{bits}] 'x'.exe" for bits in (32, 64)}
        for bits, game in self.games.items():
            game.parent.mkdir(parents=True)
            shutil.copy(build_files(f"x{bits}", ["probe.exe"])[0], game)
        self.environment = vulkan.select_mesa_driver("lvp") | {
            "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "HOME": str(self.top), "WINEPREFIX": str(self.prefix),
            "DISPLAY": t.get_desktop()["DISPLAY"], "WINEDEBUG": "-all", "DECANT_CACHE": "off",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="}

    def call(self, *command: str | Path, status: int | None = 0) -> str:
        """Through a file, since Wine's server would hold a pipe open."""
        with open(self.top / "output", "w+") as output:
            done = subprocess.run(command, env=self.environment, cwd=self.top, stdin=subprocess.DEVNULL, stdout=output,
                                  stderr=output, timeout=600)
            output.seek(0)
            text = output.read()
        assert status in (None, done.returncode), f"{command} gave {done.returncode}:\n{text}"
        return text

    def stop_wine(self) -> None:
        self.call("wineserver", "-k", status=None)
        self.call("wineserver", "-w")

    def state(self) -> tuple[Snapshot, set[str], list[str]]:
        """What installing could touch: the games and system DLLs, the names in the prefix, and the registry."""
        self.stop_wine()
        files = snapshot(self.top / "games")
        for name in DLLS:
            for path in self.prefix.glob(f"drive_c/windows/*/{name}.dll"):
                files[str(path)] = path.lstat().st_mode, path.read_bytes()
        names = {os.path.join(folder, name) for folder, _, found in os.walk(self.prefix) for name in found}
        sections = re.sub(r"(?<=\]) \d+$|^#time=.*$", "", (self.prefix / "user.reg").read_text(), flags=re.MULTILINE)
        return files, names, [section for section in sections.split("\n[") if section.startswith("Software\\\\Wine")]

    @contextlib.contextmanager
    def leaving_no_trace(self) -> Iterator[None]:
        """Wine's server runs throughout, as it does beside a launcher."""
        files, names, registry = self.state()
        self.call("wineserver", "-p")
        yield
        files_after, names_after, registry_after = self.state()
        expect_same(files, files_after)
        assert names == names_after, names ^ names_after
        assert registry == registry_after, set(registry) ^ set(registry_after)

    def play(self, *starter: str | Path) -> str:
        for bits, game in self.games.items():
            output = self.call(*starter, game)
            for line in [f"bits {bits}", "pixel9 ff336699", "pixel11 ff336699"] + [f"{name} Decant" for name in DLLS]:
                expect_in(line + "\n", output)
        return output

    def expect_wines_own(self) -> None:
        output = self.call("wine", self.games[64], "names only")
        for name in DLLS:
            expect_in(f"{name} Wine\n", output)

    def install_for_each_game(self) -> None:
        (self.games[32].parent / "D3D8.DLL").write_text("a mod")
        with self.leaving_no_trace():
            for game in self.games.values():
                self.call(self.decant, "install", game)
            self.call(self.decant, "status", game)
            self.play("wine")
            for game in self.games.values():
                self.call(self.decant, "uninstall", game)
            self.expect_wines_own()

    def install_for_the_prefix(self) -> None:
        with self.leaving_no_trace():
            self.call(self.decant, "install", "--prefix", self.prefix)
            self.play("wine")
            self.call(self.decant, "uninstall", "--prefix", self.prefix)

    def run_each_game(self) -> None:
        with self.leaving_no_trace():
            level = re.findall(r"level \d+_\d", self.play(self.decant, "run"))[0]
            expect_in("feature " + level, self.call(self.decant, "doctor", status=1))
            for game in self.games.values():
                self.call(self.decant, "uninstall", game)


@contextlib.contextmanager
def player_with_fresh_prefix(t: Home, decant: Path) -> Iterator[Player]:
    player = Player(t, decant)
    try:
        before = snapshot(player.top / "games")
        expect_in("making a Wine prefix", player.call(decant, "install", player.games[64]))
        player.call(decant, "uninstall", player.games[64])
        expect_same(before, snapshot(player.top / "games"))
        player.expect_wines_own()
        assert not any("AppDefaults\\" in section or "builtin" in section for section in player.state()[2])
        yield player
    finally:
        player.stop_wine()


def check_layout(top: Path) -> None:
    for folder in "x64", "x32":
        assert {file.name for file in (top / folder).iterdir()} == {f"{name}.dll" for name in DLLS}
        for file in (*(top / folder).iterdir(), top / "bench" / folder / "decant-bench.exe"):
            headers = run_tool("objdump", "-fh", file, cwd=top)
            assert not re.search(r"\.debug_|HAS_SYMS", headers), f"{file} is not stripped"
    for name in "LICENSE", "README.md", "docs/install.md", "share/man/man1/decant.1", "licences/xxHash.txt":
        assert (top / name).stat().st_size


def check_runs_on_debian_12(command: Path) -> None:
    headers = run_tool("objdump", "-p", command, cwd=command.parent)
    assert set(re.findall(r"NEEDED +(\S+)", headers)) <= {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2"}, headers
    versions = [tuple(map(int, version.split(".")[:2])) for version in re.findall(r"GLIBC_(\S+)", headers)]
    assert max(versions) <= DEBIAN_12_GLIBC, versions


def test_the_tarball_installs_plays_and_leaves_no_trace(t: Home) -> None:
    run_tool("tar", "-xf", package.make(t.scratch), cwd=t.top)
    [top] = t.top.glob("decant-*")
    check_layout(top)
    check_runs_on_debian_12(top / "bin/decant")
    (t.top / "decant").symlink_to(top / "bin/decant")
    with player_with_fresh_prefix(t, t.top / "decant") as player:
        player.install_for_the_prefix()

        # As winetricks leaves a prefix, with an override for the game on top.
        for key, name in ("Wine", "*d3d9"), (f"Wine\\AppDefaults\\{player.games[32].name}", "DXGI"):
            player.call("wine", "reg", "add", f"HKCU\\Software\\{key}\\DllOverrides", "/v", name, "/d", "builtin", "/f")
        player.install_for_each_game()
        player.run_each_game()


def test_a_build_from_a_git_url_installs_plays_and_leaves_no_trace(t: Home) -> None:
    """The repository is made from the working tree, so that this tests what is about to be committed."""
    origin, clone, installed = t.scratch / "origin.git", t.scratch / "clone", t.scratch / "installed"
    run_tool("git", "init", "--bare", origin, cwd=t.scratch)
    git = ["git", f"--git-dir={origin}", f"--work-tree={TOP}", "-c", "user.name=Test", "-c", "user.email=test@invalid"]
    run_tool(*git, "add", "--all", cwd=TOP)
    run_tool(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Everything", cwd=TOP)
    run_tool("git", "clone", origin.as_uri(), clone, cwd=t.scratch)
    machines = {"win64": ["--cross-file=cross-mingw.txt"], "win32": ["--cross-file=cross-mingw32.txt"], "linux": []}
    for folder, machine in machines.items():
        run_tool("meson", "setup", f"build/{folder}", *machine, f"--prefix={installed}", "-Dextras=false",
                 "--buildtype=plain", cwd=clone)
    for folder in "win32", "linux":
        run_tool("meson", "install", "-C", f"build/{folder}", cwd=clone)
    # The same sources again would double the time, so the 64-bit DLLs that are built already go where these would.
    built = {file.name: file for file in build_room("x64", "src", "shared")}
    places = json.loads(run_tool("meson", "introspect", "--installed", "build/win64", cwd=clone)).values()
    for place in (Path(name) for name in places if name.endswith(".dll")):
        place.parent.mkdir(exist_ok=True)
        shutil.copy(built[place.name], place)
    shutil.rmtree(clone)
    assert (installed / "share/man/man1/decant.1").exists()
    with player_with_fresh_prefix(t, installed / "bin/decant") as player:
        player.install_for_each_game()
