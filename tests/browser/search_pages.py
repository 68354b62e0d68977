"""Made-up search pages. In each, the result named `pN` is the one that a reader meets Nth."""

import json
from base64 import b64encode, urlsafe_b64encode
from html import escape
from random import Random

from tests.cast import picture

CDN = "https://cdn.example"  # gives its pixels to anyone
CLOSED = "https://closed.example"  # does not
BLANK = "data:image/gif;base64,R0lGODlhAQABAIAAAP///////yH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
PRIVATE = ("someone@mail.example", "SECRET-1", "SECRET-2", "SECRET-3", "SECRET-4", "Account Holder")
SIGNED_IN = """<header><form><input name=q value="{query}"><input type=hidden name=at value=SECRET-1></form>
  <a aria-label="Account Holder (someone@mail.example)" href="/account">Account Holder</a></header>
  <script>var user = ["someone@mail.example", "SECRET-2"]</script><div data-csrf=SECRET-3 hidden>
  someone@mail.example <a href="/out?x=1&token=SECRET-4">Sign out</a></div>"""
GRID = "display:grid;grid-template-columns:repeat(4,200px);gap:10px"


def shuffled(count):
    return Random(count).sample(range(1, count + 1), count)


def embedded(name):
    return f"data:image/jpeg;base64,{b64encode(picture(name)).decode()}"


def page(body, title="Results", style=""):
    style = f"<style>img{{width:180px;height:135px}} {style}</style>"
    return f"<!doctype html><meta charset=utf-8><title>{title}</title>{style}<body>{body}"


def strip(name, count):
    return "".join(f'<a href="/{name}{n}"><img src="/img/{name}{n}.jpg"></a>' for n in range(count))


def shop_tile(n):
    lazy = f'<img src="{BLANK}" data-src="/img/p{n}.jpg">'
    picture = {
        2: f'<picture><source srcset="/s?c=1,2 1w, /img/p{n}.jpg 900w"><img loading=lazy></picture>',
        3: f'<div style="height:135px;background:url(/img/p{n}.jpg)"></div>',
        4: f'<x-photo><template shadowrootmode=open><img width=180 src="/img/p{n}.jpg"></template></x-photo>',
        5: f'<img src="/missing/p{n}.jpg" style="width:auto;height:auto" alt="">',
        6: f'<img src="/missing/p{n}.jpg" onerror="this.remove()">',
        7: f'<img src="{CDN}/img/p{n}.jpg">',
        8: f'<img src="{CLOSED}/img/p{n}.jpg">',
        9: f'<img src="/img/back.jpg" style="position:absolute;opacity:0">{lazy}',
        10: f'<img src="{BLANK}" data-true="/img/p{n}.jpg">',
    }.get(n, lazy)
    swatches = '<img src="/img/swatch.jpg" style="width:44px;height:44px">' * 3
    return (
        f'<li class="product" style="order:{n}"><a href="/item/p{n}?session_id=SECRET-4">{picture}</a>'
        f"<h3>Chair &lt;b&gt;{n}</h3><div>{swatches}</div><button>Buy</button></li>"
    )


def shop(query, count=48):
    others = "".join(f'<li class="product">{strip(f"seen{n}-", 1)}</li>' for n in range(4))
    return page(
        f"""{SIGNED_IN.format(query=escape(query))}<a href="/"><img src="/img/logo.jpg"></a>
        <nav>{strip("nav", 6)}</nav><div style="display:flex;overflow-x:auto">{strip("offer", 70)}</div>
        <main><section><h2>Results</h2><ul>{"".join(map(shop_tile, shuffled(count)))}
        <li class="product" hidden>{strip("hidden", 1)}</li></ul></section>
        <section><h2>You looked at</h2><ul>{others}</ul></section></main><footer>{strip("foot", 60)}</footer>
        <script>
          const watch = new IntersectionObserver((all) => all.forEach(({{isIntersecting, target}}) => {{
            if (isIntersecting) target.src = target.dataset.src ?? target.dataset.true;
          }}));
          document.querySelectorAll("[data-src], [data-true]").forEach((image) => watch.observe(image));
        </script>""",
        style=f"html{{scroll-behavior:smooth}} ul{{{GRID}}} li{{list-style:none;position:relative}}",
    )


def tile(n, style=""):
    return f'<a class=tile href="/item/p{n}" style="{style}"><img src="/img/p{n}.jpg" alt="Photo {n}"></a>'


def masonry(count):
    """Each goes to the shortest column, as such pages do it."""
    columns, heights = [""] * 3, [0] * 3
    for n in range(1, count + 1):
        at, height = heights.index(min(heights)), Random(n).choice([140, 200, 300])
        columns[at] += tile(n, f"display:block;height:{height}px")
        heights[at] += height
    return page(
        f"<div style=display:flex>{''.join(f'<div class=column>{each}</div>' for each in columns)}</div>"
    )


def cards(count):
    """Under a banner, each with a carousel of its own."""
    slides = '<div class=card><div style="overflow:hidden;display:flex;width:180px">{}{}</div></div>'
    tiles = "".join(slides.format(tile(n), strip("other", 2)) for n in range(1, count + 1))
    return page(f'<div><img src=/img/banner.jpg style=width:900px></div><div style="{GRID}">{tiles}</div>')


def right_to_left(count):
    tiles = "".join(tile(n, f"order:{n};height:{140 + n % 3 * 40}px") for n in shuffled(count))
    return page(f'<div dir=rtl style="{GRID};align-items:center">{tiles}</div>')


def virtualised(markup):
    """An endless list in a pane of its own, drawn with twenty elements that are used again and again."""
    return page(
        f"""<div id=pane style="height:500px;overflow:auto">
        <div id=all style="position:relative;height:9999px"></div></div><script>
          all.innerHTML = '<div style="position:absolute"></div>'.repeat(20);
          (pane.onscroll = () => {{
            const first = Math.floor(pane.scrollTop / 150) * 4;
            for (let at = first; at < first + 20; at++) {{
              const cell = all.children[at % 20];
              if (cell.at === at) continue;
              Object.assign(cell, {{at, innerHTML: {json.dumps(markup)}.replaceAll("999", at + 1)}});
              Object.assign(cell.style, {{left: at % 4 * 200 + "px", top: (at >> 2) * 150 + "px"}});
            }}
          }})();
        </script>"""
    )


def endless():
    return page(
        f"""<div id=all style="{GRID}"></div><script>
          const more = () => {{
            for (const _ of Array(24)) all.insertAdjacentHTML("beforeend",
              {json.dumps(tile(999))}.replaceAll("999", all.children.length + 1));
          }};
          more();
          onscroll = () => scrollY + innerHeight > document.body.offsetHeight && setTimeout(more, 400);
        </script>"""
    )


def google_images(query, count):
    """The desktop layout, in columns: originals are in a script."""
    columns = [
        "".join(
            f'<div data-docid="id{n}" data-lpage="https://site.example/item/p{n}" style="height:160px">'
            f'<img src="{embedded(f"p{n}")}" alt="Photo {n}">'
            f'<img src="{embedded("icon")}" style="width:16px;height:16px"></div>'
            for n in range(first, count + 1, 3)
        )
        for first in (1, 2, 3)
    ]
    data = [[f"id{n}", [f"{CLOSED}/t{n}", 9, 9], [f"{CDN}/img/p{n}.jpg", 9, 9]] for n in range(1, count + 1)]
    grid = "".join(f"<div>{column}</div>" for column in columns)
    script = (
        f"<script>var m = {json.dumps(data, separators=(',', ':'))}, me = 'someone@mail.example'</script>"
    )
    return page(f"{SIGNED_IN.format(query=query)}<div style=display:flex>{grid}</div>{script}")


def bing_tile(n, style=""):
    about = {"murl": f"{CDN}/img/p{n}.jpg", "purl": f"https://site.example/item/p{n}", "t": f"Photo {n}"}
    link = f'<a class=iusc m="{escape(json.dumps(about))}"><img src="{CDN}/img/p{n}.jpg?small"></a>'
    return f'<div style="{style}">{link}</div>'


def bing_images(count):
    tiles = [bing_tile(n, f"order:{n}") for n in shuffled(count)]
    tiles.insert(2, bing_tile(777, "display:none"))
    return page(f'<div style="{GRID}">{"".join(tiles)}</div>')


def yandex_images(count, in_data):
    rows = {
        n: {"origUrl": f"{CDN}/img/p{n}.jpg", "image": f"//cdn.example/img/p{n}.jpg?small"}
        for n in range(1, in_data + 1)
    }
    state = {"initialState": {"serpList": {"items": {"keys": list(rows), "entities": rows}}}}
    tiles = "".join(
        f'<div class=SerpItem><a href="/images/search?pos={n}"><img src="{CDN}/img/p{n}.jpg?small"></a></div>'
        for n in range(1, count + 1)
    )
    return page(f'<div data-state="{escape(json.dumps(state))}"><div style="{GRID}">{tiles}</div></div>')


def web_results(block, count):
    blocks = "".join(block(n, f"order:{n}") for n in shuffled(count))
    return page(f'<ol id=b_results style="display:flex;flex-direction:column">{blocks}</ol>')


def google_block(n, style):
    link = f'<div class=yuRUbf><a href="https://site.example/item/p{n}"><h3>Page {n}</h3></a></div>'
    return f'<div class=tF2Cxc style="{style}">{link}<div class=VwiC3b>About {n}</div></div>'


def bing_block(n, style):
    target = urlsafe_b64encode(f"https://site.example/item/p{n}".encode()).decode().rstrip("=")
    link = f'<h2><a href="https://www.bing.com/ck/a?p=x&u=a1{target}">Page {n}</a></h2>'
    return f'<li class=b_algo style="{style}">{link}<div class=b_caption><p>About {n}</p></div></li>'


def plain_block(n, style):
    return f'<li style="{style}"><h3><a href="/item/p{n}">Page {n}</a></h3><p>About {n}</p></li>'
