"""Fetching a file that was sent in Slack."""

from urllib.parse import urljoin, urlsplit

import aiohttp
from slack_sdk.proxy_env_variable_loader import load_http_proxy_from_env

from bot.outbound.delivery import Later
from bot.surfaces.slack.api import Slack
from store.engine.tables import Json
from tools.kit import uploads
from tools.kit.results import Refusal
from tools.language.phrases import _

TOKEN_HOSTS = (".slack.com", ".slack-gov.com")
SIGNED_HOSTS = (".slack-files.com", ".slack-edge.com")  # Their addresses carry a signature, and need no token.
MOST_REDIRECTS = 3
TIMEOUT = aiohttp.ClientTimeout(300, sock_connect=20, sock_read=60)


def transfer_options() -> Json:
    """For a file's bytes, in either direction. They go by the same proxy as the SDK's calls."""
    return {"timeout": TIMEOUT, "proxy": load_http_proxy_from_env()}


def is_on(hosts: tuple[str, ...], url: str) -> bool:
    where = urlsplit(url)
    return where.scheme == "https" and f".{where.hostname}".endswith(hosts)


async def download(slack: Slack, org_id: int, name: str, url: str) -> bytes:
    """Redirects are followed by hand, since the token must go to each of Slack's hosts and to no other."""
    token = {"Authorization": f"Bearer {await slack.token(org_id)}"}
    for hop in range(MOST_REDIRECTS + 1):
        takes_token = urlsplit(url)[:2] == urlsplit(slack.base_url)[:2] or is_on(TOKEN_HOSTS, url)
        if not takes_token and not (hop and is_on(SIGNED_HOSTS, url)):
            break
        headers = token if takes_token else {}
        try:
            async with slack.session.get(url, headers=headers, allow_redirects=False, **transfer_options()) as response:
                if "Location" not in response.headers or response.status == 200:
                    return await _content(name, response)
                url = urljoin(url, response.headers["Location"])
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Later(type(error).__name__) from None
    raise Refusal(_("{file} could not be read: it is not stored in Slack. Upload the file itself.", file=name))


async def _content(name: str, response: aiohttp.ClientResponse) -> bytes:
    if response.status in (408, 429) or response.status >= 500:
        raise Later(str(response.status))
    if response.status != 200:
        raise Refusal(_("{file} could not be fetched. Please send it again.", file=name))
    if response.content_type == "text/html":
        raise Refusal(
            _(
                "{file} could not be read: Slack gave a web page instead. The app may lack the files:read scope.",
                file=name,
            )
        )
    content = bytearray()
    async for chunk in response.content.iter_chunked(2**20):
        content += chunk
        uploads.check_size(name, len(content))
    return bytes(content)
