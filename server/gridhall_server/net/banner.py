"""What a server prints when it has started, and when its internet link changes."""

from gridhall_server.settings import Settings
from gridhall_server.sharing.sharer import TIMING
from gridhall_server.web import qr
from gridhall_server.web.addresses import as_http, is_loopback
from gridhall_shared.discovery import DEFAULT_PORT
from gridhall_shared.sharing import CAUTION, Status


def banner(addresses: list[str], settings: Settings, database: str, on_terminal: bool) -> str:
    """Return the text. Programs read the address from its first line."""
    lines = [f"Gridhall is listening on ws://{addresses[0]}"]
    last = f"Games are kept in {database}. Ctrl-C stops the server."
    if settings.share:
        return "\n".join([*lines, last, f"A link for the internet is on its way. {CAUTION}"])
    links = [f"http://{address}/" for address in addresses]
    typed = [address.removesuffix(f":{DEFAULT_PORT}") for address in addresses]
    is_private = not settings.public_url and is_loopback(addresses[0])
    if settings.public_url:
        links, typed = [f"{as_http(settings.public_url)}/"], [settings.public_url]
        lines.append("Players open:")
    elif settings.in_container:
        lines += [
            "A container can't know the address at which friends reach its machine. Set GRIDHALL_PUBLIC_URL",
            "to it (with Compose, in .env), or open the page by it. On this machine, open:",
        ]
    else:
        lines.append(
            "Only this machine can reach it. Open:" if is_private else "A friend on this network opens:"
        )
    lines += [f"  {link}" for link in links]
    if on_terminal and not is_private:
        lines.append(qr.as_text(links[0]))
    lines += ["Or, with Gridhall installed:", *(f"  gridhall {address}" for address in typed)]
    if on_terminal and not settings.public_url:
        lines.append("For friends elsewhere, start it with --share.")
    return "\n".join([*lines, last])


def sharing_news(status: Status, on_terminal: bool) -> str:
    """Return what --share says of a status."""
    if status.state == "starting":
        return status.message
    if status.state != "on":
        words = f"{status.message} {status.install}".strip()
        return f"{words}\nIf nothing changes, a new link is asked for in {TIMING.renew:.0f} seconds."
    link = f"{status.link}/"
    lines = ["Friends anywhere open:", f"  {link}", *([qr.as_text(link)] if on_terminal else [])]
    return "\n".join([*lines, "Or, with Gridhall installed:", f"  gridhall {status.link}"])
