"""A network namespace with no way out."""

import shutil
import subprocess

import pytest

ISOLATED = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-ec"]
NETWORK = """
ip link set lo up
ip link add near type veth peer name far
ip address add 192.168.77.1/24 dev near
ip address add 10.7.0.5/24 dev near
ip link set near up
ip link set far up
ip route add default via 10.7.0.1
"""


def run_isolated(*command, seconds):
    """Run a command in a new namespace, or skip the test if there can be none."""
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, NETWORK], capture_output=True).returncode:
        pytest.skip("This needs unshare, ip and the right to make a network namespace")
    words = [*ISOLATED, NETWORK + 'exec "$@"', "sh", *command]
    return subprocess.run(words, capture_output=True, text=True, timeout=seconds)
