"""Made-up result pages in each engine's layouts. Result `n` is the same in all of them."""

import json
from base64 import b64encode, urlsafe_b64encode
from html import escape
from urllib.parse import quote, urlencode

from tests.cast import picture

BLANK = "data:image/gif;base64,R0lGODlhAQABAIAAAP///////yH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
ACCOUNT = (
    '<header><a aria-label="Account: ann@example.org">ann@example.org</a></header>'
    '<script>window.token="SECRET"</script><input type=hidden name=at value=SECRET>'
)


def image(n):
    return f"https://pictures.example/{n}.jpg?size=a%20b&v=1"


def small(n):
    return f"https://encrypted-tbn0.gstatic.com/images?q=tbn:{n}"


def source(n):
    return f"https://site.example/{n}?a=1&b=2"


def title(n):
    return f"Gül & <rose> {n}"


def inline(n):
    return f"data:image/jpeg;base64,{b64encode(picture(n)).decode()}"


def whole(body, name="", query="rose", field="q", action="/search", images=False):
    mode = "<input type=hidden name=tbm value=isch>" * images
    form = f'<form action="{action}"><input name={field} value="{escape(query)}">{mode}</form>'
    head = f"<head><meta charset=utf-8><title>{escape(query)} - {name}</title></head>"
    return f"<!doctype html><html lang=en>{head}<body>{ACCOUNT}{form}{body}</body></html>"


def google(body, **options):
    return whole(body, "Google Search", **options)


def each(numbers, tile):
    return "".join(map(tile, numbers))


def in_attribute(value):
    return escape(json.dumps(value))


def viewer(n):
    return escape("/imgres?" + urlencode({"imgurl": image(n), "imgrefurl": source(n)}))


def google_2015(numbers):
    def tile(n):
        meta = escape(json.dumps({"pt": title(n), "tu": small(n)}))
        link = f'<a class=rg_l href="{viewer(n)}"><img></a>'
        return f'<div class="rg_di rg_el">{link}<div class=rg_meta>{meta}</div></div>'

    related = '<div class="rg_di rg_fr"><img src=//x.example/r><div class=rg_meta>{}</div></div>'
    return google(related + each(numbers, tile), images=True)


def google_2017(numbers):
    def tile(n):
        meta = escape(json.dumps({"ou": image(n), "ru": source(n), "pt": title(n), "tu": small(n)}))
        return f'<div class="rg_bx rg_di"><img src="./rose_files/{n}"><div class=rg_meta>{meta}</div></div>'

    return google(each(numbers, tile), images=True)


def record(n):
    about = {"2003": [None, "x", source(n), title(n)]}
    return [1, [0, f"id{n}", [small(n), 90, 120], [image(n), 900, 1200], None, 0, "", None, 0, about]]


def google_2020(numbers, tiles=None):
    def tile(n):
        link = f'<a href="{escape(source(n))}" title="{escape(title(n))}">site</a>'
        return f'<div class=isv-r data-id=id{n}><img src="{BLANK}" data-src="{small(n)}">{link}</div>'

    entries = [record(n) for n in numbers]
    entries.insert(1, [2, None, [[record(999)]]])
    related = '<div class=isv-r data-id=more><a href="/search?q=red+rose"><img></a></div>'
    data = json.dumps([None, [[7, ["GRID", None, entries]]]])
    script = (
        f"<script>AF_initDataCallback({{key: 'ds:1', hash: '2', data:{data}, sideChannel: {{}}}});</script>"
    )
    return google(related + each(tiles or numbers[:3], tile) + script, images=True)


def google_2023(numbers):
    data = json.dumps([[[{"444383007": record(n)}] for n in numbers]])
    return google(f"<script>AF_initDataCallback({{key: 'ds:1', data:{data}}});</script>", images=True)


def google_light(numbers):
    def tile(n):
        data = f'data-ou="{escape(image(n))}" data-ru="{escape(source(n))}" data-pt="{escape(title(n))}"'
        return f'<div class=isv-r {data}><img src="{BLANK}" data-src="{small(n)}"></div>'

    return google(each(numbers, tile), images=True)


def google_desktop(numbers, scripted=None):
    def tile(n):
        data = f'data-docid=id{n} data-ri={n} data-lpage="{escape(source(n))}"'
        return (
            f'<div {data}><h3><a><img id=dimg_{n} alt="{escape(title(n))}" src="{small(n)}"></a></h3></div>'
        )

    records = json.dumps({f"k{n}": record(n) for n in reversed(scripted or numbers)})
    advert = f"<div id=tads>{tile(998)}</div>"
    return google(
        f"{advert}{each(numbers[::2], tile)}{each(numbers[1::2], tile)}<script>var m={records};</script>"
    )


def google_basic(numbers, pager="", thumbnail=small):
    def tile(n):
        href = escape(f"/url?q=&url={quote(source(n))}&ved=SECRET")
        top = f'<tr><td><a href="{href}"><img src="{thumbnail(n)}"></a>'
        caption = f'<tr><td><a href="{href}"><span>{escape(title(n))}</span><span>site</span></a>'
        return f"<td><table>{top}{caption}</table></td>"

    return google(f"<table><tr>{each(numbers, tile)}</table>{pager}", images=True)


def bing_full(numbers, query="rose", thumbnail=lambda n: "./rose_files/th"):
    def tile(n):
        about = {"murl": image(n), "turl": small(n), "purl": source(n), "t": f"\ue000{title(n)}\ue001"}
        return f'<li data-idx={n}><a class=iusc m="{in_attribute(about)}"><img src="{thumbnail(n)}"></a></li>'

    return whole(f"<ul>{each(numbers, tile)}</ul>", "Bing", query, action="/images/search")


def bing_basic(numbers, pager=""):
    def tile(n):
        thumb = f'<a class=thumb href="{escape(image(n))}"><img src="{small(n)}"></a>'
        link = f'<a class=tit href="{escape(source(n))}"></a>'
        return f"<div class=item>{thumb}{link}<div class=des>{escape(title(n))}</div></div>"

    return whole(each(numbers, tile) + pager, "Bing", action="/images/search")


def yandex(body):
    return whole(body, "Яндекс Картинки", field="text", action="/images/search")


def yandex_snippet(n):
    return {"url": source(n), "title": f"<b>{escape(escape(title(n)))}</b>"}


def yandex_2018(numbers):
    def tile(n):
        about = {"pos": n - 1, "img_href": image(n), "thumb": {"url": small(n).removeprefix("https:")}}
        about |= {"snippet": yandex_snippet(n), "reqid": "SECRET"}
        return f'<div class=serp-item data-bem="{in_attribute({"serp-item": about})}"></div>'

    return yandex(each(numbers, tile))


def yandex_state(numbers, location="/images/search/?text=rose"):
    entities = {
        f"k{n}": {"image": small(n), "snippet": yandex_snippet(n)}
        | ({"origUrl": image(n)} if n % 2 else {"viewerData": {"preview": [{"url": image(n)}]}})
        for n in reversed(numbers)
    }
    items = {"keys": [f"k{n}" for n in numbers], "entities": entities}
    state = {"location": location, "initialState": {"serpList": {"items": items}, "user": "ann@example.org"}}
    return yandex(f'<div data-state="{{}}"></div><div data-state="{in_attribute(state)}"></div>')


def yahoo(body):
    return whole(body, "Yahoo Image Search Results", field="p")


def yahoo_tiles(numbers):
    def tile(n):
        data = f'data-origurl="{escape(image(n))}" data-referenceurl="{escape(source(n))}"'
        return f'<a {data}><img data-src="{small(n)}"><p class=tile-title>{escape(title(n))}</p></a>'

    return yahoo(each(numbers, tile))


def yahoo_links(numbers):
    def tile(n):
        href = escape(
            "/images/view;_ylt=x?" + urlencode({"imgurl": image(n), "rurl": source(n), "tt": title(n)})
        )
        return f'<li class=ld><a href="{href}"><img src="{small(n)}"></a></li>'

    return yahoo(f"<ul>{each(numbers, tile)}</ul>")


def google_web(numbers, count="About 1,230 results (0.52 seconds)", more="", href=source):
    def block(n):
        link = f'<div class=yuRUbf><a href="{escape(href(n))}"><h3>{escape(title(n))}</h3></a></div>'
        return f"<div class=tF2Cxc>{link}<div class=VwiC3b>About <em>rose</em> {n}</div></div>"

    others = (
        f"<div id=tads>{block(998)}</div><div class=related-question-pair>{block(999)}</div><h3>Videos</h3>"
    )
    others += '<div data-lpage="https://x.example/" data-docid=x><img></div>'
    nested = f"<div class=tF2Cxc>{each(numbers[:2], block)}</div>"
    return google(f"<div id=result-stats>{count}</div>{others}{nested}{each(numbers[2:], block)}{more}")


def google_web_2020(numbers):
    def block(n):
        link = f'<div class=r><a href="{escape(source(n))}"><h3>{escape(title(n))}</h3></a></div>'
        return f"<div class=g><div class=rc>{link}<span class=st>About rose {n}</span></div></div>"

    return google(f"<div id=resultStats>About 1,230 results</div>{each(numbers, block)}")


def google_pager(previous=None, following=None):
    links = [("pnprev", previous), ("pnnext", following)]
    return "".join(
        f'<a id={name} href="/search?q=rose&start={at}">…</a>' for name, at in links if at is not None
    )


def bing_web(numbers, count="About 1,230 results", more=""):
    def block(n):
        wrapped = "a1" + urlsafe_b64encode(source(n).encode()).decode().rstrip("=")
        href = f"https://www.bing.com/ck/a?!&&p=1&fclid=SECRET&u={wrapped}&ntb=1" if n % 2 else source(n)
        caption = f"<div class=b_caption><p><span class=algoSlug_icon>Web</span>About rose {n}</p></div>"
        return f'<li class=b_algo><h2><a href="{escape(href)}">{escape(title(n))}</a></h2>{caption}</li>'

    others = f'<li class=b_ad><ul>{block(998)}</ul></li><li class=b_ans><a class=iusc m="{{}}"></a></li>'
    return whole(
        f"<span class=sb_count>{count}</span><ol id=b_results>{others}{each(numbers, block)}</ol>{more}"
    )


CAPTCHA = "<!doctype html><html><form id=captcha-form></form></html>"
NOTHING = google(
    "<div id=topstuff><p>Your search - rose - did not match any image results.</p></div>", images=True
)
