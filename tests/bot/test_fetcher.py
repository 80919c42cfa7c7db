"""The rule is a pure function. The fetcher is aimed only at this test's own servers."""

import asyncio
import gzip

import pytest
from aiohttp import web
from yarl import URL

from bot.outbound.fetcher import Fetcher, is_allowed, is_public
from tools.imports.downloads import file_behind
from tools.kit.results import Refusal

OWN = ("127.0.0.1",)


def fetch(url, allowed=OWN, seconds=30, **options):
    try:
        return asyncio.run(Fetcher(allowed).get(url, most_bytes=2**20, seconds=seconds, **options))
    except Refusal as refusal:
        return refusal.reason


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("255.255.255.255", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1"),
        *("64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_these_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_these_are_public(address):
    assert is_public(address)


def test_a_host_is_allowed_by_its_whole_name_and_any_port_that_is_given():
    allowed = ("intranet.example", "files.example:8080")
    urls = ("intranet.example:81", "INTRANET.example", "files.example:8080")
    assert all(is_allowed(URL(f"http://{each}/"), allowed) for each in urls)
    others = ("files.example", "a.intranet.example", "intranet.example.org", "intranet.example@other.example")
    assert not any(is_allowed(URL(f"http://{each}/"), allowed) for each in others)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_is_refused_before_it_is_connected_to(site, host):
    url = site.put("/a", "secret").replace("127.0.0.1", host)
    assert "plain HTTP" in fetch(url, allowed=())
    assert f"{host} is not a public address" in fetch(url.replace("http:", "https:"), allowed=())
    assert not site.requests


def test_each_redirect_is_checked(site):
    target = site.put("/target", "rows")
    assert fetch(site.redirect("/near", "/target")).content == b"rows"
    away = target.replace("http://127.0.0.1", "https://localhost")
    assert "localhost is not a public address" in fetch(site.redirect("/away", away))
    assert "not a web address" in fetch(site.redirect("/file", "file:///rows.csv"))
    assert "more than 5 times" in fetch(site.redirect("/round", "/round"))
    assert site.requests.count("/target") == 1


def test_size_is_counted_after_unpacking(site):
    url = site.put("/packed", gzip.compress(bytes(2**20 + 1)), headers={"Content-Encoding": "gzip"})
    assert "more than the limit of 1 MB" in fetch(url)


def test_an_answer_that_never_ends_or_is_cut_short_is_refused(site):
    async def begun(request):
        response = web.StreamResponse(headers={"Content-Length": "100"})
        await response.prepare(request)
        await response.write(b"ref,price")
        if request.path == "/cut":
            request.transport.close()
        await asyncio.Event().wait()

    assert "did not answer in 0.2 seconds" in fetch(site.put("/slow", begun), seconds=0.2)
    assert "cut its answer short" in fetch(site.put("/cut", begun))


def test_a_refusal_names_the_host_and_no_more_of_the_address(site):
    for status, cause in ((401, "sign-in"), (404, "nothing at that address"), (503, "HTTP 503")):
        reason = fetch(site.put("/private-key", "", status=status))
        assert cause in reason and "private-key" not in reason


def test_an_unchanged_page_is_not_an_empty_one(site):
    url = site.put("/feed", "rows", with_etag=True)
    assert fetch(url, validators=fetch(url).validators).is_unchanged


@pytest.mark.parametrize(
    ("pasted", "fetched"),
    [
        ("d/ID-1/edit", "d/ID-1/export?format=csv"),
        ("d/ID/edit?usp=sharing", "d/ID/export?format=csv"),
        ("d/ID/edit?gid=1#gid=22", "d/ID/export?format=csv&gid=22"),
        ("u/1/d/ID/edit#gid=0", "d/ID/export?format=csv&gid=0"),
        ("d/ID/gviz/tq?tqx=out:csv&gid=5", "d/ID/export?format=csv&gid=5"),
        ("d/e/2PACX-1/pubhtml?gid=7&single=true", "d/e/2PACX-1/pub?output=csv&single=true&gid=7"),
        ("d/ID/export?format=xlsx", "d/ID/export?format=xlsx"),
    ],
)
def test_a_google_sheets_link_becomes_its_tabs_file(pasted, fetched):
    site = "https://docs.google.com/spreadsheets/"
    assert file_behind(site + pasted) == site + fetched
