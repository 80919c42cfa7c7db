"""A web server on loopback, for whatever Simsar fetches. At Outlook's paths it serves only browsers."""

import re
from hashlib import sha256

from aiohttp import web

_OUTLOOKS_CALENDARS, _OUTLOOKS_ERROR = "/owa/calendar/", "/owa/auth/errorfe.aspx"
_A_BROWSER = re.compile(r"Mozilla/5\.0 \(.+\).* (Chrome|Firefox)/\d+")


class Site:
    def __init__(self, background):
        self.pages, self.requests = {}, []
        self.origin = background.serve([web.get("/{path:.*}", self._serve)])

    def put(self, path, content, content_type="text/csv", status=200, headers=None, with_etag=False):
        """Gives its address. The content may be a handler."""
        body = content.encode() if isinstance(content, str) else content
        tag = {"ETag": f'W/"{sha256(body).hexdigest()}"'} if with_etag else {}
        self.pages[path] = (body, content_type, status, (headers or {}) | tag)
        return f"{self.origin}{path}"

    def redirect(self, path, to):
        return self.put(path, "", status=307, headers={"Location": to})

    async def _serve(self, request):
        self.requests.append(request.path_qs)
        if request.path == _OUTLOOKS_ERROR:
            return web.Response(status=500, text="This browser is not supported.", content_type="text/html")
        if request.path.startswith(_OUTLOOKS_CALENDARS) and not _A_BROWSER.match(request.headers.get("User-Agent", "")):
            return web.Response(status=302, headers={"Location": _OUTLOOKS_ERROR})
        body, content_type, status, headers = self.pages.get(request.path_qs, (b"Not found", "text/html", 404, {}))
        if callable(body):
            return await body(request)
        if "ETag" in headers and request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304)
        return web.Response(body=body, content_type=content_type, status=status, headers=headers)
