"""How a server announces itself on the local network, and where others can reach a machine."""

import ipaddress

import ifaddr

DEFAULT_PORT = 8765
SERVICE_TYPE = "_gridhall._tcp.local."


def network_addresses() -> list[str]:
    """Return the IPv4 addresses at which other machines may reach this one, the likeliest first."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    addresses = map(ipaddress.IPv4Address, dict.fromkeys(found))
    usable = [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=unlikeliness)


def unlikeliness(host: str) -> tuple[bool, bool, bool]:
    """Rank a machine's addresses: home networks are mostly 192.168.*, and 172.* a container bridge."""
    return ":" in host, not host.startswith("192.168."), host.startswith("172.")
