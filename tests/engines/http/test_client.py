import asyncio
import gzip
import socket
import threading
import time
import traceback
import tracemalloc
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engines.http import Client, FetchError


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.server.answer(self)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *arguments):
        pass

    def send(self, status=200, body=b"picture", **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)


class Host(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.connections = 0
        self.answer = Handler.send

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def url(self, path="/", name="127.0.0.1"):
        return f"http://{name}:{self.server_port}{path}"

    def seen(self, header):
        return [headers[header] for _, headers in self.requests]


@pytest.fixture
def host():
    with Host() as server:
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Stands in for DNS, so that no test can reach beyond its own server."""

    def look_up(name, port, *arguments):
        if name.startswith("slow"):
            time.sleep(1)
        if not name.endswith("lab.test"):
            raise socket.gaierror(socket.EAI_AGAIN if name == "flaky.test" else socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


def run(work, allow=("127.0.0.1",), **options):
    async def main():
        async with Client(allow=allow, **options) as client:
            return await work(client)

    return asyncio.run(main())


def get(*urls, referer="", **options):
    """Fetches one after another with one client, and returns the last reply."""

    async def work(client):
        return [await client.get(url, referer=referer) for url in urls][-1]

    return run(work, **options)


def failure(url, **options):
    with pytest.raises(FetchError) as caught:
        get(url, **options)
    return caught.value


def redirect_to(location):
    return lambda request: request.send(302, Location=location) if request.path == "/" else request.send()


def test_a_reply_has_the_body_its_type_and_the_final_url(host):
    host.answer = lambda request: (
        request.send(301, Location="/b c.png?s=%2f")
        if request.path == "/"
        else request.send(body=gzip.compress(b"png"), Content_Encoding="gzip", Content_Type="Image/PNG; q=1")
    )
    reply = get(host.url())
    assert (reply.body, reply.content_type, reply.url) == (b"png", "image/png", host.url("/b%20c.png?s=%2f"))
    assert host.seen("User-Agent")[0].startswith("Evalsite/")


def test_a_signed_url_arrives_as_written(host):
    get(host.url("/a%2Fb%7e.jpg?sig=a%2Bb%3d+c&x=%41"))
    assert host.requests[0][0] == "/a%2Fb%7e.jpg?sig=a%2Bb%3d+c&x=%41"


def test_data_urls_are_read_within_the_limit():
    assert get("data:,abc", allow=()).body == b"abc"
    assert "larger than" in str(failure("data:,abc", max_bytes=2))


@pytest.mark.parametrize(
    "name",
    ["127.0.0.1", "lab.test", "2130706433", "0x7f.1", "0177.0.0.1", "[::ffff:127.0.0.1]", "１２７.0.0.1"],
)
def test_a_private_address_is_never_connected_to(host, name):
    error = failure(host.url(name=name), allow=())
    assert "EVALSITE_FETCH_ALLOW" in str(error)
    assert not error.retry
    assert host.connections == 0


@pytest.mark.parametrize("entry", ["lab.test", "127.0.0.1", "127.0.0.0/8"])
def test_a_name_address_or_network_can_be_allowed(host, entry):
    assert get(host.url(name="lab.test"), allow=[entry]).body == b"picture"


@pytest.mark.parametrize("name", ["127.0.0.1", "other.lab.test"])
def test_an_allowed_host_cannot_redirect_to_a_private_one(host, name):
    host.answer = redirect_to(host.url("/inside", name))
    assert "EVALSITE_FETCH_ALLOW" in str(failure(host.url(name="lab.test"), allow=["lab.test"]))
    assert len(host.requests) == 1


@pytest.mark.parametrize("scheme", ["ftp", "ws", "file", "data"])
def test_redirects_lead_only_to_http(host, scheme):
    host.answer = redirect_to(host.url("/a").replace("http", scheme))
    assert "Only http and https" in str(failure(host.url()))


def test_a_redirect_loop_ends(host):
    host.answer = redirect_to("/")
    assert "redirected more than" in str(failure(host.url()))


def test_credentials_do_not_follow_a_redirect_to_another_host(host):
    host.answer = redirect_to(host.url("/next", "lab.test"))
    get(host.url(name="ann:secret@127.0.0.1"))
    assert [bool(header) for header in host.seen("Authorization")] == [True, False]


def test_proxies_netrc_and_cookies_are_not_used(host, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login ann password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", host.url())
    host.answer = lambda request: request.send(Set_Cookie="visit=1")
    get(host.url("/a", "lab.test"), host.url("/b", "lab.test"))
    assert [path for path, _ in host.requests] == ["/a", "/b"]
    assert host.seen("Cookie") == host.seen("Authorization") == [None, None]


@pytest.mark.parametrize("page", ["", "https://page.test/story"])
def test_a_referer_goes_only_to_a_host_that_wants_one(host, page):
    host.answer = lambda request: request.send(
        403 if request.path == "/guarded" and not request.headers["Referer"] else 200
    )
    get(host.url("/guarded"), host.url("/guarded"), host.url("/open", "lab.test"), referer=page)
    sent = page or host.url()
    assert host.seen("Referer") == [None, sent, sent, None]


@pytest.mark.parametrize(
    ("status", "retry", "requests"),
    [(304, False, 1), (403, False, 2), (404, False, 1), (429, True, 1), (500, True, 1), (503, True, 1)],
)
def test_a_status_gives_a_reason_and_says_whether_to_retry(host, status, retry, requests):
    host.answer = lambda request: request.send(status, b"")
    error = failure(host.url())
    assert str(error).endswith(f"({status})")
    assert (error.retry, error.retry_after, len(host.requests)) == (retry, None, requests)


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("-1", 0), ("9" * 400, 3600), ("soon", None)])
def test_retry_after_is_kept_within_reason(host, header, seconds):
    host.answer = lambda request: request.send(429, Retry_After=header)
    assert failure(host.url()).retry_after == seconds


def test_retry_after_can_be_a_date(host):
    host.answer = lambda request: request.send(503, Retry_After=formatdate(time.time() + 60, usegmt=True))
    assert failure(host.url()).retry_after == pytest.approx(60, abs=5)


@pytest.mark.parametrize(
    ("sent", "reason", "retry"),
    [
        (b"", "dropped the connection", True),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", "cut short", True),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\nnot gzip", "damaged", True),
        (b"nonsense\r\n\r\n", "could not be understood", False),
        (b"HTTP/1.1 302 Found\r\nLocation: http://[\r\n\r\n", "not a valid web address", False),
    ],
)
def test_broken_replies_give_plain_reasons_without_secrets(host, sent, reason, retry):
    def answer(request):
        request.wfile.write(sent)
        request.close_connection = True

    host.answer = answer
    url = host.url("/?key=secret", "ann:secret@127.0.0.1")
    error = failure(url)
    assert reason in str(error)
    assert error.retry == retry
    assert "secret" not in "".join(traceback.format_exception(error, limit=0))


def test_hosts_that_cannot_be_reached(host):
    assert str(failure(host.url(name="gone.test"))) == "There is no host named gone.test"
    assert not failure(host.url(name="gone.test")).retry
    assert failure(host.url(name="flaky.test")).retry
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        assert "refused the connection" in str(failure(f"http://127.0.0.1:{not_listening.getsockname()[1]}"))


def test_a_host_that_does_not_speak_tls(host, monkeypatch):
    monkeypatch.setattr(Handler, "handle", lambda self: self.wfile.write(self.request.recv(9999)[::-1]))
    assert "secure connection" in str(failure(host.url().replace("http", "https")))


def trickle(request):
    request.send(body=b"", Content_Length=100)
    for _ in range(100):
        request.wfile.write(b"x")
        time.sleep(0.05)


def redirect_slowly(request):
    time.sleep(0.1)
    request.send(302, Location="/")


@pytest.mark.parametrize("answer", [trickle, redirect_slowly])
def test_the_deadline_covers_the_whole_transfer(host, answer):
    host.answer = answer
    error = failure(host.url(), deadline=0.3)
    assert "within 0.3 seconds" in str(error)
    assert error.retry


def test_requests_do_not_queue(host):
    everyone = threading.Barrier(120, timeout=10)
    host.answer = lambda request: (everyone.wait(), request.send())
    replies = run(lambda client: asyncio.gather(*(client.get(host.url()) for _ in range(120))))
    assert {reply.body for reply in replies} == {b"picture"}


def test_slow_names_do_not_hold_up_the_rest(host):
    urls = [host.url(name=f"slow{number}.test") for number in range(40)] + [host.url(name="lab.test")]
    outcomes = run(
        lambda client: asyncio.gather(*map(client.get, urls), return_exceptions=True), deadline=0.9
    )
    assert outcomes[-1].body == b"picture"


def test_a_declared_size_is_refused_before_the_body_arrives(host):
    host.answer = lambda request: request.send(body=b"", Content_Length=10**10)
    error = failure(host.url())
    assert (str(error), error.retry) == ("The file is larger than the limit of 100 MB", False)


def test_a_body_of_exactly_the_limit_is_accepted(host):
    assert get(host.url(), max_bytes=7).body == b"picture"


def test_an_endless_body_is_refused(host):
    def answer(request):
        request.send(body=b"", Content_Length=None, Transfer_Encoding="chunked")
        while True:
            request.wfile.write(b"1000\r\n%b\r\n" % bytes(0x1000))

    host.answer = answer
    assert "larger than" in str(failure(host.url(), max_bytes=100_000))


def test_a_compressed_body_is_refused_without_being_unpacked(host):
    packed = gzip.compress(bytes(60_000_000))
    host.answer = lambda request: request.send(body=packed, Content_Encoding="gzip")
    tracemalloc.start()
    try:
        assert "larger than" in str(failure(host.url(), max_bytes=1_000_000))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
