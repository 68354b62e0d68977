"""Three services on loopback, which quote the request, key and all, in every reply."""

import json
import threading
from urllib.parse import parse_qsl, quote, urlsplit

from tests.picture_host import PictureHost

KEY = "k3y-0f-the-paid-service"


class EchoingHost(PictureHost):
    """A search for a query in `held` gets no answer until `release` is set."""

    def __init__(self, picture_of=None, length=3):
        super().__init__(self)
        self.picture_of, self.length = picture_of, length
        self.searches, self.held, self.release = [], set(), threading.Event()

    def get(self, name):
        return self.picture_of(name) if name.startswith("pictures/") else self.search

    def pictures(self, service, query):
        return [self.url(f"pictures/{service}/{quote(query)}/{rank}") for rank in range(1, self.length + 1)]

    def search(self, request):
        address = urlsplit(request.path)
        asked = dict(parse_qsl(address.query))
        service = {"/w/api.php": "commons", "/v1/images/": "openverse", "/search.json": "serpapi"}[
            address.path
        ]
        query = asked.get("q") or asked["gsrsearch"].partition(" ")[2]
        self.searches.append((service, query))
        if query in self.held:
            self.release.wait()
        ranked, status = list(enumerate(self.pictures(service, query), start=1)), 200
        if service == "commons":
            pages = [
                {"title": f"File:{query} {n}.jpg", "index": n, "imageinfo": [{"url": url}]}
                for n, url in ranked
            ]
            reply = {"batchcomplete": "", "query": {"pages": pages[::-1], "searchinfo": {"totalhits": 4321}}}
        elif service == "openverse":
            results = [{"url": url, "title": f"{query} {n}"} for n, url in ranked]
            reply = {"result_count": len(results), "page_count": 1, "results": results}
        elif asked["api_key"] == KEY:
            results = [{"position": n, "original": url} for n, url in ranked]
            reply = {"search_metadata": {"status": "Success"}, "images_results": results}
        else:
            reply, status = {"error": f"Invalid API key {asked['api_key']}."}, 401
        return (
            status,
            json.dumps({**reply, "request": request.path}).encode(),
            {"Content-Type": "application/json"},
        )

    def __exit__(self, *error):
        self.release.set()
        super().__exit__(*error)
