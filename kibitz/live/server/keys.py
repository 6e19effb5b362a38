"""Tokens. Each is a signature made with the server's one secret, so none is stored and all outlast a restart."""

import hmac
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode

import orjson


class Keys:
    """Makes and checks tokens. Links that were handed out depend on their exact form."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret

    def token(self, *purpose: str | int) -> str:
        return hmac.digest(self._secret, orjson.dumps(purpose), "sha256")[:16].hex()

    def fits(self, token: str, *purpose: str | int) -> bool:
        return hmac.compare_digest(token.encode(errors="replace"), self.token(*purpose).encode())

    def seat(self, token: str, purpose: str, table: str, seats: int) -> int | None:
        return next((seat for seat in range(seats) if self.fits(token, purpose, table, seat)), None)

    def entrant_token(self, tournament: str, name: str) -> str:
        return f"{urlsafe_b64encode(name.encode()).decode().rstrip('=')}.{self.token('entrant', tournament, name)}"

    def entrant(self, token: str, tournament: str) -> str | None:
        spelt, _, signature = token.partition(".")
        try:
            name = urlsafe_b64decode(spelt + "===").decode()
        except ValueError:
            return None
        return name if self.fits(signature, "entrant", tournament, name) else None


def new_id() -> str:
    return secrets.token_hex(5)
