"""How a server recognises itself at the far end of an address."""

import hmac
import secrets

PAGE = "proof.txt"
PREFIX = "Gridhall proof "


class Proof:
    """Only this server can answer a question as it does. An answer gives nobody any power."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes()

    def answer(self, question: str) -> str:
        """Return the text of the page `QUESTION/proof.txt`."""
        return PREFIX + hmac.digest(self._key, question.encode(errors="replace"), "sha256").hex()
