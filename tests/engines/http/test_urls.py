import pytest

from engines.http import FetchError
from engines.http.data_urls import read_data_url
from engines.http.urls import referer_for, web_url


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        (" HTTP://Host.test/a b.jpg\n", "http://host.test/a%20b.jpg"),
        ("http://çiçek.test/gül.jpg?q=ü ş", "http://xn--iek-1lab.test/g%C3%BCl.jpg?q=%C3%BC%20%C5%9F"),
        ("//host.test/a.jpg#top", "https://host.test/a.jpg"),
        ("http://host.test?a", "http://host.test/?a"),
        ("http://host.test/a/../b/./c.jpg", "http://host.test/b/c.jpg"),
        ("http://host.test/a\\b.jpg", "http://host.test/a/b.jpg"),
        ("http://0x7f.1:81/", "http://127.0.0.1:81/"),
        ("http://123.de/", "http://123.de/"),
    ],
)
def test_urls_are_read_as_a_browser_reads_them(given, sent):
    assert str(web_url(given)) == sent


@pytest.mark.parametrize(
    "url",
    [
        "https://host.test/a%2Fb%7e%20c.jpg?Signature=a%2Bb%3D+c/d&Policy=x~y_&e=",
        "https://host.test/fit/w_300,h_200/https://other.test//a.jpg",
        "https://host.test/100%.jpg?size[]=1|2",
        "https://[::1]:8443/a",
    ],
)
def test_encoded_urls_are_left_alone(url):
    assert str(web_url(url)) == url


@pytest.mark.parametrize(
    ("location", "meant"),
    [
        ("c.jpg", "http://host.test/a/c.jpg"),
        ("/caf\udce9.jpg", "http://host.test/caf%E9.jpg"),
        ("//other.test/c", "http://other.test/c"),
        ("/fit/https://other.test/c", "http://host.test/fit/https://other.test/c"),
    ],
)
def test_redirects_are_relative_to_the_url_asked_for(location, meant):
    assert str(web_url(location, base=web_url("http://host.test/a/b.jpg?x=1"))) == meant


@pytest.mark.parametrize(
    "url", ["", "a.jpg", "http://", "http://[x/", "http://host.test:99999/", "file:///a"]
)
def test_other_text_is_refused_for_good(url):
    with pytest.raises(FetchError) as failure:
        web_url(url)
    assert not failure.value.retry


def test_a_referer_carries_no_credentials():
    url = web_url("http://ann:secret@host.test/a.jpg")
    assert referer_for(url, "") == "http://host.test/"
    assert referer_for(url, "https://bob:secret@page.test/gül#top") == "https://page.test/g%C3%BCl"


@pytest.mark.parametrize(
    ("url", "body", "content_type"),
    [
        ("data:image/PNG;base64,+/8=", b"\xfb\xff", "image/png"),
        ("DATA:;base64,-_\n8", b"\xfb\xff", ""),
        ("data:image/gif;base64,%2B%2F8%3D", b"\xfb\xff", "image/gif"),
        ("data:image/svg+xml;utf8,%3Csvg fill='#f00'/>", b"<svg fill='#f00'/>", "image/svg+xml"),
    ],
)
def test_data_urls_are_decoded(url, body, content_type):
    reply = read_data_url(url)
    assert (reply.body, reply.content_type) == (body, content_type)


@pytest.mark.parametrize("url", ["data:image/png", "data:;base64,A", "data:;base64,AA!!"])
def test_damaged_data_urls_are_refused(url):
    with pytest.raises(FetchError, match="damaged"):
        read_data_url(url)
