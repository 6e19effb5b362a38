"""The adviser's page and its requests."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from pathlib import Path
from threading import Thread

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from kibitz.live.advice import parameters_in, warm_up_advice
from kibitz.live.adviser import Entries, Position
from kibitz.live.server.web import about, bearer, body_as, download, json_response, page
from kibitz.live.table_setup import LONGEST_NAME, TableSetup


def adviser_routes(game: str, rules: str, parameters: str, token: str, logs: Path) -> list[BaseRoute]:
    """The adviser's routes. Each hand is written to a log in `logs` as it ends. An empty `token` lets anyone in."""
    players = TableSetup.of(game, rules).rules.players
    known = parameters_in(parameters)[game].opponents

    Thread(target=warm_up_advice, args=(game, parameters), daemon=True).start()  # while the names are typed

    def admit(request: Request) -> None:
        if token and not hmac.compare_digest(bearer(request).encode(), token.encode()):
            raise HTTPException(403, "open the whole link that `kibitz advise` printed")

    async def setup(request: Request) -> Response:
        admit(request)
        names = sorted((name for name in known if len(name) <= LONGEST_NAME), key=lambda name: -known[name].hands)
        return json_response(about(game) | {"rules": rules, "players": players, "known": names})

    def answering(answer: Callable[[Entries], Response]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            admit(request)
            entries = await body_as(Entries, request)
            return await asyncio.to_thread(answer, entries)

        return endpoint

    def logged_position(entries: Entries) -> Response:
        position, failure = Position.after(entries), None
        try:
            if entries.id:
                position.write_log(logs / f"{entries.game}-{entries.id}.kibitz")
        except OSError as error:
            failure = f"The log cannot be written ({error.strerror}), so use Save log"
        return json_response(position.picture() | {"log_failure": failure})

    answers: dict[str, Callable[[Entries], Response]] = {
        "position": logged_position,
        "advice": lambda entries: json_response(Position.after(entries).advice(parameters)),
        "log": lambda entries: download(Position.after(entries).log(), f"{game}.kibitz"),
    }
    posts = [Route(f"/api/{name}", answering(answer), methods=["POST"]) for name, answer in answers.items()]
    return [page("/", "adviser.html"), Route("/api/setup", setup), *posts]
