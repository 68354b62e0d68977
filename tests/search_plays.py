"""What each service answers, with the traps that it has. Shares no code with the adapters."""

from urllib.parse import parse_qsl, urlencode

KEY = "s3cret-key-0123456789"
CLIENT_ID = "our-client"
TOKEN = "issued-token-9876543210"


def play(host, request):
    service = {
        "/w/api.php": commons,
        "/v1/images/": openverse,
        "/v1/auth_tokens/token/": openverse_token,
        "/search": searxng,
        "/search.json": serpapi,
        "/res/v1/images/search": brave,
        "/res/v1/web/search": brave,
        "/services/rest/": flickr,
    }.get(request.path)
    return service(host, request, request.params) if service else (404, b"<h1>Not found</h1>")


def ranks(host, before, size):
    return range(before + 1, min(before + size, host.results) + 1)


def commons_row(host, rank):
    info = {"url": host.image(rank), "thumburl": host.thumbnail(rank), "descriptionurl": host.page(rank)}
    snippet = f'<span class="searchmatch">About</span> {rank} &amp; more'
    return {
        "pageid": 9000 - rank,
        "index": rank,
        "title": f"File:Result {rank}",
        "snippet": snippet,
        "imageinfo": [info],
    }


def commons(host, request, params):
    offset, size = int(params.get("gsroffset", 0)), min(int(params["gsrlimit"]), 50)
    if offset >= 10_000:
        return 200, {
            "error": {"code": "cirrussearch-offset-too-large", "info": "Could not retrieve results."}
        }
    reply = {"batchcomplete": ""}
    if rows := [commons_row(host, rank) for rank in reversed(ranks(host, offset, size))]:
        reply["query"] = {
            "searchinfo": {"totalhits": host.results},
            "pages": {row["pageid"]: row for row in rows},
        }
    if offset + size < host.results:
        reply["continue"] = {"gsroffset": offset + size, "continue": "gsroffset||"}
    return 200, reply


def openverse(host, request, params):
    login, page, size = request.headers["Authorization"], int(params["page"]), int(params["page_size"])
    if login not in (None, f"Bearer {TOKEN}"):
        return 401, {"detail": "Incorrect authentication credentials."}
    if size > (50 if login else 20):
        return 401, {"detail": "page_size may not exceed 20 for anonymous requests"}
    if page * size > 240:
        return 401, {"detail": "pagination depth may not exceed 240 for anonymous requests"}
    rows = [
        {
            "url": host.image(n),
            "thumbnail": host.thumbnail(n),
            "foreign_landing_url": host.page(n),
            "title": f"Result {n}",
            "width": None,
        }
        for n in ranks(host, (page - 1) * size, size)
    ]
    counts = {"result_count": min(host.results, 10_000), "page_count": -(-host.results // size)}
    return 200, {**counts, "page_size": size, "page": page, "results": rows}


def openverse_token(host, request, params):
    wanted = {"client_id": CLIENT_ID, "client_secret": KEY, "grant_type": "client_credentials"}
    if dict(parse_qsl(request.body.decode())) != wanted:
        return 401, {"error": "invalid_client"}
    return 200, {"access_token": TOKEN, "expires_in": 36000, "token_type": "Bearer"}


def searxng(host, request, params):
    if params.get("format") != "json":
        return 200, b"<html></html>"
    engines = params.get("engines", "").split(",")[:1] if "engines" in params else ["bing images"]
    images = params.get("categories") == "images" or "images" in params.get("engines", "")
    rows = []
    for n in ranks(host, (int(params["pageno"]) - 1) * 35, 35):
        row = {
            "url": host.page(n),
            "title": f"Result {n}",
            "content": f"About {n} & more",
            "engines": engines,
        }
        if images:
            row |= {"img_src": host.image(n), "thumbnail_src": None, "thumbnail": host.thumbnail(n)}
        rows.append(row | {"template": "images.html" if images else "default.html"})
    return 200, {"query": params["q"], "results": rows, "unresponsive_engines": []}


def serpapi(host, request, params):
    if params.get("api_key") != KEY:
        return 401, {
            "error": "Invalid API key. Your API key should be here: https://serpapi.com/manage-api-key"
        }
    engine = params["engine"]
    query, name, first, unit, size = {
        "google_images": ("q", "ijn", 0, 100, 100),
        "bing_images": ("q", "first", 1, 1, 35),
        "yandex_images": ("text", "p", 0, 30, 30),
        "yahoo_images": ("p", "b", 1, 1, 60),
        "google": ("q", "start", 0, 1, 10),
        "bing": ("q", "first", 1, 1, 9),
    }[engine]
    if query not in params or {"mkt", "cc"} <= params.keys():
        return 400, {"error": "Missing query or conflicting parameters."}
    place = int(params.get(name, first))
    before = (place - first) * unit
    asked = {key: value for key, value in params.items() if key != "api_key"}
    reply = {
        "search_metadata": {"status": "Success", "created_at": "2026-03-04 05:06:07 UTC"},
        "search_parameters": asked,
    }
    rows = [serpapi_row(host, engine, n) | {"position": n - before} for n in ranks(host, before, size)]
    if not rows:
        state = {"image_results_state": "Fully Empty"}
        return 200, reply | {
            "search_information": state,
            "error": "It hasn't returned any results for this query.",
        }
    if before + size < host.results:
        following = urlencode(asked | {name: place + size // unit})
        reply["serpapi_pagination"] = {"next": f"{host.base}/elsewhere?{following}"}
    reply["search_information"] = {"total_results": host.results}
    return 200, reply | {"images_results" if "images" in engine else "organic_results": rows}


def serpapi_row(host, engine, n):
    row = {"title": f"Result {n}", "link": host.page(n), "source": "A site", "thumbnail": host.thumbnail(n)}
    if engine in ("bing_images", "yahoo_images"):
        row |= {"link": f"{host.base}/viewer/{n}", "source": host.page(n)}
    if "images" in engine:
        return row | {"original": host.image(n)}
    return row | {"snippet": f"About {n} & more", "displayed_link": "a site › page"}


def brave_error(status, code, detail):
    return status, {"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": detail}}


def brave(host, request, params):
    if request.headers["X-Subscription-Token"] != KEY:
        return brave_error(422, "SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid.")
    images, size, page = "images" in request.path, int(params["count"]), int(params.get("offset", 0))
    if size > (200 if images else 20) or page > 9 or (images and params.get("safesearch") == "moderate"):
        return brave_error(422, "VALIDATION", "Unable to validate request parameter(s).")
    limits = {
        "X-RateLimit-Limit": "50, 0",
        "X-RateLimit-Remaining": "49, 0",
        "X-RateLimit-Reset": "1, 900000",
    }
    query = {"original": params["q"]}
    if images:
        rows = [
            {
                "title": f"Result {n}",
                "url": host.page(n),
                "thumbnail": {"src": host.thumbnail(n)},
                "properties": {"url": host.image(n)},
            }
            for n in ranks(host, 0, size)
        ]
        return 200, {"type": "images", "query": query, "results": rows}, limits
    rows = [
        {"title": f"Result {n}", "url": host.page(n), "description": f"<strong>About</strong> {n} &amp; more"}
        for n in ranks(host, page * size, size)
    ]
    query["more_results_available"] = (page + 1) * size < host.results
    return 200, {"type": "search", "query": query, **({"web": {"results": rows}} if rows else {})}, limits


def flickr(host, request, params):
    if params.get("api_key") != KEY:
        return 200, {"stat": "fail", "code": 100, "message": "Invalid API Key (Key has invalid format)"}
    page, size = int(params["page"]), min(int(params["per_page"]), 500)
    found = list(ranks(host, min((page - 1) * size, 4000 - size), size))
    rows = [
        {
            "id": str(n),
            "owner": "1@N0",
            "title": f"Result {n}",
            "url_l": host.image(n),
            "url_m": host.thumbnail(n),
            "description": {"_content": f"<b>About</b> {n} &amp; more"},
        }
        for n in (found if params.get("sort") == "relevance" else found[::-1])
    ]
    counts = {
        "page": page,
        "pages": str(-(-host.results // size)),
        "perpage": size,
        "total": str(host.results),
    }
    return 200, {"stat": "ok", "photos": {**counts, "photo": rows}}
