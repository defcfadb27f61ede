"""The browser client's page and its built files, read from the package gridhall_web.

Each file's URL ends in a hash of its content, so a browser can keep it for good, and after an upgrade it
fetches the files that changed.
"""

from importlib import resources
from typing import Any

import jinja2

from gridhall_server.web.responses import Resource

CONTENT_TYPES = {
    "check.js": "text/javascript; charset=utf-8",
    "app.js": "text/javascript; charset=utf-8",
    "gzip.js": "text/javascript; charset=utf-8",
    "qr.js": "text/javascript; charset=utf-8",
    "workbook.js": "text/javascript; charset=utf-8",
    "style.css": "text/css; charset=utf-8",
    "icon.svg": "image/svg+xml",
}


class Assets:
    """Making one reads and compresses everything, which takes too long to do between two ticks."""

    def __init__(self) -> None:
        package = resources.files("gridhall_web")
        self.files = {
            name: Resource.of(content_type, (package / "built" / name).read_text("utf-8"))
            for name, content_type in CONTENT_TYPES.items()
        }
        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        self._page = environment.from_string((package / "page.html").read_text("utf-8"), {"url": self.url})

    def url(self, name: str) -> str:
        """Return a file's URL, relative to the site's root."""
        return f"static/{name}?v={self.files[name].digest}"

    def page(self, values: dict[str, Any]) -> Resource:
        """Fill in page.html."""
        return Resource.of("text/html; charset=utf-8", self._page.render(values))
