"""The command line, the manual page, `decant options` and `decant doctor`."""

import re
import shutil

import vulkan
from home import Home, expect_in
from project import TOP


def test_help_and_version_succeed_and_a_wrong_command_line_gives_2(t: Home) -> None:
    expect_in("Usage: decant", t.decant("--help"))
    expect_in("Usage: decant", t.decant("install", "-h"))
    assert re.fullmatch(r"decant \d+\.\d+\.\d+\n", t.decant("--version"))
    for line, reason in (("", "Usage"), ("instal", "no command 'instal'"), ("run", "needs GAME.exe"),
                         ("install --prefix", "needs a value"), ("install my game.exe", "needs quotes"),
                         ("install --prefix a b", "WINEPREFIX"), ("run --prefix a b", "WINEPREFIX"),
                         ("doctor --fast", "no option --fast"), ("status -o a b", "only with report"),
                         ("options x", "not expecting")):
        expect_in(reason, t.decant(*line.split(), status=2))


def test_the_manual_has_every_command_and_option(t: Home) -> None:
    manual = (TOP / "tools/decant/decant.1").read_text().replace("\\-", "-")
    text = t.decant("--help")
    commands = re.findall(r"^  ([a-z]+) ", text, re.MULTILINE)
    assert len(commands) == 7
    for part in [f".B {command}\n" for command in commands] + re.findall(r"--[a-z-]+", text):
        expect_in(part, manual)


def test_options_lists_the_whole_table(t: Home) -> None:
    names = re.findall(r"^\s*X\((\w+),", (TOP / "src/util/option_list.h").read_text(), re.MULTILINE)
    output = t.decant("options")
    assert names and re.findall(r"^DECANT_(\w+)$", output, re.MULTILINE) == names
    expect_in("Default: warn", output)


def test_doctor_names_the_gpu_and_follows_the_dlls_checks(t: Home) -> None:
    t.environment |= vulkan.select_mesa_driver("lvp")
    output = t.decant("doctor", status=1)
    for part in "GPU      llvmpipe", "Mesa", "feature level 11_1", "wine-9.9", "games will be very slow":
        expect_in(part, output)
    expect_in("feature level 9_3", t.decant("doctor", status=1, DECANT_HIDE_EXTENSIONS="VK_EXT_transform_feedback"))


def test_doctor_says_what_to_install(t: Home) -> None:
    shutil.rmtree(t.release / "x32")
    output = t.decant("doctor", status=1, VK_DRIVER_FILES="/nonexistent", WINE="/nonexistent")
    for part in "no 32-bit DLLs", "no Vulkan driver found one", "Install a Vulkan 1.3 driver", "Install Wine":
        expect_in(part, output)
    expect_in("32-bit DLLs are missing", t.decant("install", t.game(), status=1))


def test_doctor_tells_the_kinds_of_32_bit_wine_apart(t: Home) -> None:
    (t.top / "bin").mkdir()
    shutil.copy(t.scratch / "path/wine", t.top / "bin")
    t.environment |= {"WINE": "bin/wine", "VK_DRIVER_FILES": "/nonexistent"}
    expect_in("Install 32-bit Wine", t.decant("doctor", status=1))
    for file, finding in ("i386-windows/ntdll.dll", "64-bit driver"), ("i386-unix/ntdll.so", "has Wine's 32-bit"):
        t.game("lib/wine/" + file)
        expect_in(finding, t.decant("doctor", status=1))
