"""The adviser's page and its requests."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable
from threading import Thread

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from kibitz.table.advice import parameters_in, rehearse_advice
from kibitz.table.adviser import Entries, Position
from kibitz.table.server.web import about, bearer, body_as, download, json_response, page
from kibitz.table.setting import LONGEST_NAME, Setting


def adviser_routes(game: str, rules: str, parameters: str, token: str) -> list[BaseRoute]:
    """With an empty `token`, none is needed."""
    players = Setting.of(game, rules).rules.players
    known = parameters_in(parameters)[game].opponents

    Thread(target=rehearse_advice, args=(game, parameters), daemon=True).start()  # while the names are typed

    def admit(request: Request) -> None:
        if token and not hmac.compare_digest(bearer(request).encode(), token.encode()):
            raise HTTPException(403, "open the whole link that `kibitz advise` printed")

    async def setup(request: Request) -> Response:
        admit(request)
        names = sorted((name for name in known if len(name) <= LONGEST_NAME), key=lambda name: -known[name].hands)
        return json_response(about(game) | {"rules": rules, "players": players, "known": names})

    def answering(answer: Callable[[Position], Response]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            admit(request)
            entries = await body_as(Entries, request)
            return await asyncio.to_thread(lambda: answer(Position.after(entries)))

        return endpoint

    answers: dict[str, Callable[[Position], Response]] = {
        "position": lambda position: json_response(position.picture()),
        "advice": lambda position: json_response(position.advice(parameters)),
        "log": lambda position: download(position.log(), f"{game}.kibitz"),
    }
    posts = [Route(f"/api/{name}", answering(answer), methods=["POST"]) for name, answer in answers.items()]
    return [page("/", "adviser.html"), Route("/api/setup", setup), *posts]
