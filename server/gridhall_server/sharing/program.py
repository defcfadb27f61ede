"""Where cloudflared is, and how a user installs it. Nothing is downloaded for them."""

import contextlib
import os
import platform
import shutil
import sys

MISSING = "This needs cloudflared, Cloudflare's free tunnel program. Install it with this command:"
STILL_MISSING = "cloudflared is still not on your PATH. Run this command in a terminal, and let it finish:"
_RELEASE = "https://github.com/cloudflare/cloudflared/releases/latest/download"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "armv7l": "armhf", "armv6l": "arm", "i686": "386"}


def find() -> str | None:
    """Return the path of cloudflared, even if it was installed a moment ago."""
    folders = os.get_exec_path()
    if sys.platform == "win32":
        import winreg

        # An installer changes PATH in the registry, but not in the programs that are running.
        for root, name in (
            (winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment"),
            (winreg.HKEY_CURRENT_USER, "Environment"),
        ):
            with contextlib.suppress(OSError), winreg.OpenKey(root, name) as key:
                folders.append(winreg.ExpandEnvironmentStrings(winreg.QueryValueEx(key, "Path")[0]))
    return shutil.which("cloudflared", path=os.pathsep.join(folders))


def install_command() -> str:
    """Return the command that installs cloudflared on this system."""
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        return "winget install --id Cloudflare.cloudflared"
    if system == "Darwin":
        return "brew install cloudflared"
    if shutil.which("pacman"):
        return "sudo pacman -S cloudflared"
    file = f"cloudflared-linux-{_ARCHITECTURES.get(machine, machine)}"
    if shutil.which("apt-get"):
        return f"wget -O cloudflared.deb {_RELEASE}/{file}.deb && sudo dpkg -i cloudflared.deb"
    return f"curl -fLo cloudflared {_RELEASE}/{file} && sudo install cloudflared /usr/local/bin"
