"""Sends a zip to AI Arena."""

import asyncio
import os
from http import HTTPStatus
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import aiohttp
from yarl import URL

from bot.errors import InputError
from ladder.errors import RunError

SITE = "https://aiarena.net"
TOKEN_VARIABLE = "AIARENA_TOKEN"
MIB = 1024 * 1024
LIMIT_MIB = 50
TIMEOUT_SECONDS = 600
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_QUOTED_LENGTH = 300


class Rejected(RunError):
    """The site answered, and said no."""


class TooLarge(RunError):
    """The zip is over the account's limit."""


class Unreachable(RunError):
    """The site did not answer, or was out of order. Trying again may help."""


def upload(archive: Path, bot_id: int, site: str, limit_mib: int = LIMIT_MIB) -> None:
    """Replace the zip of a bot that exists on the site. Its other settings stay as they are."""
    token, url = _token(), _endpoint(site, bot_id)
    inspect(archive, limit_mib)
    try:
        status, answer = asyncio.run(_send(archive, url, token))
    except (aiohttp.ClientError, TimeoutError) as error:
        raise Unreachable(f"network error at {url.host}: {_quoted(repr(error), token)}") from None
    if status != HTTPStatus.OK:
        raise _refusal(status, _quoted(answer, token), bot_id)


def _token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise InputError(f"set {TOKEN_VARIABLE} to the API token from your AI Arena profile")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise InputError(f"{TOKEN_VARIABLE} should hold the token alone, as one word")
    return token


def _endpoint(site: str, bot_id: int) -> URL:
    try:
        url = URL(site)
    except ValueError as error:
        raise InputError(f"{site!r} is not a web address: {error}") from error
    if not url.host or url.scheme not in (
        ("http", "https") if url.host in _LOOPBACK else ("https",)
    ):
        raise InputError(f"the token is sent over https only, not to {site!r}")
    return url.with_path(f"/api/bots/{bot_id}/")


def inspect(archive: Path, limit_mib: int = LIMIT_MIB) -> None:
    """All that the site itself checks."""
    size = archive.stat().st_size / MIB
    if size > limit_mib:
        raise TooLarge(f"too large: {archive} is {size:.1f} MiB and the limit is {limit_mib}")
    try:
        with ZipFile(archive) as contents:
            if "run.py" not in contents.namelist():
                raise InputError(f"{archive} has no run.py at its root")
    except BadZipFile as error:
        raise InputError(f"{archive} is not a zip file") from error


async def _send(archive: Path, url: URL, token: str) -> tuple[int, str]:
    form = aiohttp.FormData()
    form.add_field("bot_zip", archive.read_bytes(), filename=archive.name)
    headers = {"Authorization": f"Token {token}"}
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS)) as session,
        session.patch(url, data=form, headers=headers, allow_redirects=False) as response,
    ):
        return response.status, await response.text(errors="replace")


def _refusal(status: int, answer: str, bot_id: int) -> RunError:
    detail = f"(HTTP {status}: {answer})"
    too_large = status == HTTPStatus.BAD_REQUEST and "too large" in answer.lower()
    if too_large or status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return TooLarge(f"too large for the site {detail}")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Unreachable(f"the site is out of order {detail}")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Rejected(f"rejected: the token is wrong, or bot {bot_id} is not yours {detail}")
    if status == HTTPStatus.NOT_FOUND:
        return Rejected(f"rejected: there is no bot {bot_id}; create it on the site first {detail}")
    return Rejected(f"rejected {detail}")


def _quoted(text: str, token: str) -> str:
    """One short line. A server may echo the request's headers."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.replace(token, "[token]").split())[:_QUOTED_LENGTH]
