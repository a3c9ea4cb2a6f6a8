"""Selects the Vulkan driver and layers under a program: lavapipe, AMD's no-op device or the host's own GPU."""

import ctypes
import functools
import os
import struct
import sys
from pathlib import Path

Environment = dict[str, str]

HOST_GPU = "host"  # the value of --gpu
# VkPhysicalDeviceType, in the order in which Direct3D implementations prefer them.
DEVICE_TYPE_ORDER = [2, 1, 3, 0, 4]
DEVICE_TYPE_CPU = 4


def select_mesa_driver(name: str) -> Environment:
    """Returns the variables that leave Vulkan with just one of Mesa's drivers."""
    files = sorted(Path("/usr/share/vulkan/icd.d").glob(f"{name}_icd*.json"))
    if not files:
        sys.exit(f"dev: Mesa's {name} Vulkan driver is not installed; --gpu {HOST_GPU} uses this machine's GPU")
    return {"VK_DRIVER_FILES": ":".join(map(str, files))}


def list_devices() -> list[tuple[int, str]]:
    """Returns the VkPhysicalDeviceType and name of each device that the Vulkan loader finds."""
    try:
        loader = ctypes.CDLL("libvulkan.so.1")
    except OSError as error:
        sys.exit(f"dev: cannot load the Vulkan loader: {error}")
    create_info = struct.pack("I60x", 1)  # VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, with no extensions
    instance, handles, count = ctypes.c_void_p(), (ctypes.c_void_p * 32)(), ctypes.c_uint32(32)
    if loader.vkCreateInstance(create_info, None, ctypes.byref(instance)) < 0:
        return []
    if loader.vkEnumeratePhysicalDevices(instance, ctypes.byref(count), handles) < 0:
        count.value = 0
    devices = []
    for handle in handles[: count.value]:
        properties = ctypes.create_string_buffer(1024)  # VkPhysicalDeviceProperties
        loader.vkGetPhysicalDeviceProperties(ctypes.c_void_p(handle), properties)
        device_type, name = struct.unpack_from("16xI256s", properties)
        devices.append((device_type, name.partition(b"\0")[0].decode()))
    loader.vkDestroyInstance(instance, None)
    return devices


@functools.cache
def get_host_gpu_name() -> str:
    """Returns the first device whose name contains DECANT_GPU, a discrete one before an integrated one."""
    devices = sorted(list_devices(), key=lambda device: DEVICE_TYPE_ORDER.index(device[0]))
    requested = os.environ.get("DECANT_GPU", "")
    for device_type, name in devices:
        if requested.lower() in name.lower():
            if device_type == DEVICE_TYPE_CPU:
                print(f"dev: {name} is a software renderer, not a GPU", file=sys.stderr)
            return name
    sys.exit(f"dev: no Vulkan device matches DECANT_GPU={requested!r}; found {[name for _, name in devices]}")


def select_host_gpu(is_on_screen: bool) -> Environment:
    """Returns the variables that put Decant and DXVK on the same GPU of this machine."""
    name = get_host_gpu_name()
    # Xvfb has no DRI3, so Mesa's drivers must copy each frame to it.
    return {"DECANT_GPU": name, "DXVK_FILTER_DEVICE_NAME": name} | ({} if is_on_screen else {"MESA_VK_WSI_DEBUG": "sw"})


def enable_layers(names: list[str], directory: Path | None = None) -> Environment:
    """Puts layers above those that the user has enabled, such as one that presents without a display."""
    values = {"VK_INSTANCE_LAYERS": names, "VK_ADD_LAYER_PATH": [str(directory)] if directory else []}
    return {variable: ":".join(filter(None, [*items, os.environ.get(variable)]))
            for variable, items in values.items() if items}


def is_layer_installed(name: str) -> bool:
    loader, count = ctypes.CDLL("libvulkan.so.1"), ctypes.c_uint32()
    return bool(loader.vkEnumerateInstanceExtensionProperties(name.encode(), ctypes.byref(count), None) == 0)
