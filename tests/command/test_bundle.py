"""The bundle of prebuilt programs, used outside the checkout."""

import os
from unittest import mock

import bundle
from home import Home, call, expect_in


def test_a_bundle_runs_tests_on_the_host_gpu_without_compilers(t: Home) -> None:
    with mock.patch("wine.dxvk", return_value=t.release / "x64"):  # avoids the download
        archive = bundle.create_bundle(t.scratch, ["x64"])
    call("tar", "-xf", archive, environment=dict(os.environ), cwd=t.top)
    failing_tools = t.scratch / "failing_tools"
    failing_tools.mkdir()
    for name in "apt-get", "gcc", "meson", "ninja", "x86_64-w64-mingw32-gcc":
        (failing_tools / name).symlink_to("/bin/false")

    def run_dev(arguments: str, gpu_name: str, status: int) -> str:
        environment = os.environ | {"PATH": f"{failing_tools}:{os.environ['PATH']}", "DECANT_GPU": gpu_name}
        return call("./dev", *arguments.split(), environment=environment, cwd=t.top / "decant-bundle",
                    status=status).stdout

    output = run_dev("test --gpu host --on x64 d3d9/borders/", "llvmpipe", 0)
    expect_in("Testing on llvmpipe", output)
    expect_in("1 passed, 0 failed", output)
    expect_in("no Vulkan device matches DECANT_GPU='Voodoo'", run_dev("bench --gpu host", "Voodoo", 1))
    expect_in("this bundle has no x32 programs", run_dev("test --on x32", "llvmpipe", 1))
    expect_in("The other commands need the source", run_dev("build", "llvmpipe", 2))
