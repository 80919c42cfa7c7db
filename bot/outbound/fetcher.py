"""The one way to fetch what a person points to: a sheet, a feed, a calendar, a photo or a service's leads."""

import asyncio
import socket
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import aiohttp
from yarl import URL

from tools.kit.errands import Page
from tools.kit.results import Refusal
from tools.language.phrases import _

MOST_REDIRECTS = 5
_BROWSER = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/139.0.0.0 Safari/537.36 Simsar"
)
_REDIRECTS = (301, 302, 303, 307, 308)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_NOT_PUBLIC = "not a public address"
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        inner = IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else parsed.ipv4_mapped or parsed.sixtofour
        return is_public(str(inner)) if inner else parsed in _GLOBAL_UNICAST and parsed.is_global
    return parsed.is_global and not parsed.is_multicast


def is_allowed(url: URL, allowed: Collection[str]) -> bool:
    """Whether the operator has named its host, with its port or with none."""
    return url.host in allowed or f"{url.host}:{url.port}" in allowed


class Reply(NamedTuple):
    status: int
    content: bytes
    retry_after: str


@dataclass(frozen=True)
class Fetcher:
    allowed: Collection[str] = ()  # Hosts that may be private, or plain HTTP.

    async def get(
        self,
        url: str,
        *,
        most_bytes: int,
        seconds: float,
        validators: Mapping[str, str] = {},
        as_a_browser: bool = False,
    ) -> Page:
        """Only what needs it asks as a browser, since some file hosts give a browser a page in place of the file."""
        where, user_agent = self._checked(url), _BROWSER if as_a_browser else "Simsar"
        try:
            async with asyncio.timeout(seconds):
                for _hop in range(MOST_REDIRECTS + 1):
                    answer = await self._ask(where, user_agent, most_bytes, validators)
                    if isinstance(answer, Page):
                        return answer
                    where = self._checked(answer, where)
        except TimeoutError:
            raise Refusal(_("{host} did not answer in {seconds} seconds.", host=where.host, seconds=seconds)) from None
        except (aiohttp.ClientError, ValueError) as error:
            raise Refusal(_cause(error, where)) from None
        raise Refusal(_("{host} redirects more than {limit} times.", host=where.host, limit=MOST_REDIRECTS))

    async def call(
        self, url: URL, headers: Mapping[str, str], body: object, *, most_bytes: int, seconds: float
    ) -> Reply:
        """One request to an API, which is a POST if it has a body. It carries a key, so no redirect is followed."""
        where, method = self._checked(str(url)), "POST" if body else "GET"
        try:
            async with (
                asyncio.timeout(seconds),
                self._session(where, "Simsar") as session,
                session.request(method, url, headers=headers, json=body, allow_redirects=False) as response,
            ):
                page = await _page(response, most_bytes)
                return Reply(response.status, page.content, response.headers.get("Retry-After", ""))
        except TimeoutError:
            raise Refusal(_("{host} did not answer in {seconds} seconds.", host=where.host, seconds=seconds)) from None
        except (aiohttp.ClientError, ValueError) as error:
            raise Refusal(_cause(error, where)) from None

    def _session(self, url: URL, user_agent: str) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(socket_factory=partial(_socket, is_allowed(url, self.allowed)))
        return aiohttp.ClientSession(connector=connector, headers={"User-Agent": user_agent})

    def _checked(self, written: str, base: URL | None = None) -> URL:
        try:
            url = base.join(URL(written)) if base else URL(written)
        except ValueError:
            url = URL()
        if url.scheme not in ("https", "http") or not url.host:
            raise Refusal(_("That is not a web address. It should start with https."))
        if url.scheme == "http" and not is_allowed(url, self.allowed):
            raise Refusal(_("{host} is plain HTTP. Use https, or name it in SIMSAR_FETCH_ALLOW.", host=url.host))
        return url

    async def _ask(self, url: URL, user_agent: str, most_bytes: int, validators: Mapping[str, str]) -> Page | str:
        """Gives the page, or the address that it has moved to. No connection or cookie outlives the hop."""
        async with (
            self._session(url, user_agent) as session,
            session.get(url, headers=validators, allow_redirects=False) as response,
        ):
            if response.status in _REDIRECTS:
                return response.headers.get("Location", "")
            if response.status == 304 and validators:
                return Page(b"", validators=validators, is_unchanged=True)
            if response.status != 200:
                raise Refusal(_meaning(response.status, url))
            return await _page(response, most_bytes)


def _socket(may_be_private: bool, destination: aiohttp.AddrInfoType) -> socket.socket:
    """The last step before connecting, so a name cannot resolve to one address when checked and another when used."""
    family, kind, protocol, _name, (address, *_port) = destination
    if not may_be_private and not is_public(address):
        raise OSError(_NOT_PUBLIC)
    return socket.socket(family, kind, protocol)


async def _page(response: aiohttp.ClientResponse, most_bytes: int) -> Page:
    content = bytearray()
    async for chunk in response.content.iter_chunked(2**16):  # As unpacked.
        content += chunk
        if len(content) > most_bytes:
            about = {"host": response.url.host, "limit": most_bytes >> 20}
            raise Refusal(_("{host} sent more than the limit of {limit} MB.", **about))
    disposition, headers = response.content_disposition, response.headers
    validators = {asked: headers[given] for given, asked in _VALIDATORS.items() if given in headers}
    return Page(bytes(content), response.content_type, (disposition and disposition.filename) or "", validators)


def _meaning(status: int, url: URL) -> str:
    about = {"host": url.host, "status": status}
    if status in (401, 403):
        return _("{host} asks for a sign-in (HTTP {status}). Share it with anyone who has the link.", **about)
    if status in (400, 404, 410):
        return _("{host} has nothing at that address (HTTP {status}).", **about)
    return _("{host} answered with an error (HTTP {status}).", **about)


def _cause(error: Exception, url: URL) -> str:
    """In our own words, as the library's may quote the whole address."""
    if isinstance(error, aiohttp.ClientSSLError):
        return _("{host} has no certificate that can be trusted.", host=url.host)
    if _NOT_PUBLIC in str(getattr(error, "os_error", "")):  # The errors of several addresses come joined, as text.
        return _("{host} is not a public address. To use it, name it in SIMSAR_FETCH_ALLOW.", host=url.host)
    if isinstance(error, aiohttp.ClientPayloadError):
        return _("{host} cut its answer short.", host=url.host)
    return _("{host} could not be reached.", host=url.host)
