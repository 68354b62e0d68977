"""Made-up web results."""

import zlib
from base64 import b64encode

PROSE = "Roses are woody plants that flower from spring until the first frost. " * 4


def html(body=PROSE, title="Roses", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>".encode()
    )


def served(data, content_type="text/html"):
    """An entry for `PictureHost.files`."""
    return lambda request: (200, data, {"Content-Type": content_type})


def pdf(texts, title="A paper", repeats=1):
    """A page for each text, written out by the format's rules and not by the library that reads it."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(texts)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(texts)}/Kids[{kids}]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        f"<</Title({title})>>".encode(),
    ]
    for text in texts:
        stream = zlib.compress(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET\n".encode() * repeats)
        page = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(b"<<%b/Contents %d 0 R>>" % (page, len(objects) + 2))
        objects.append(b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(stream), stream))
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    end = b"xref\n0 %d\n%btrailer\n<</Size %d/Root 1 0 R/Info 4 0 R>>\nstartxref\n%d\n%%%%EOF"
    return data + end % (size, table, size, len(data))


def mhtml(url, page, pictures):
    parts = [(url, "text/html", page), *((name, "image/jpeg", data) for name, data in pictures.items())]
    text = (
        'From: <Saved by Blink>\nContent-Type: multipart/related;\n\ttype="text/html";\n\tboundary="cut"\n\n'
    )
    for location, kind, data in parts:
        text += f"--cut\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n"
        text += f"Content-Location: {location}\n\n{b64encode(data).decode()}\n\n"
    return f"{text}--cut--\n".replace("\n", "\r\n").encode()


def hostile(spy):
    """Tries each way of running, loading or leaving. `spy` is the address of a server of the test's own."""
    run = f"document.title='ran';fetch('{spy}/ran')"
    head = f"""
        <link rel=stylesheet href={spy}/sheet><link rel=prefetch href={spy}/prefetch>
        <link rel=icon href={spy}/icon>
        <meta http-equiv=refresh content="9;url={spy}/refresh"><base target=_top>
        <style>@import '{spy}/import'; body {{ background: url({spy}/ground) }}</style>
        <script src={spy}/script></script><script>{run}</script>"""
    body = f"""<h1 onclick="{run}" style="background:url({spy}/style)">Hostile</h1><p>{PROSE}</p>
        <a href="{spy}/link" ping="{spy}/ping" target=_top>away</a> <a href="javascript:{run}">script link</a>
        <img src="good.jpg" onload="{run}" alt='"><script>{run}</script>' usemap=#m>
        <img src="gone.jpg" onerror="{run}" alt="<img src={spy}/alt>">
        <map name=m><area href={spy}/area shape=default></map>
        <form action={spy}/form><input type=image src={spy}/input autofocus onfocus="{run}">
        <button>Send</button></form>
        <iframe src={spy}/frame></iframe><iframe srcdoc="<script>{run}</script>"></iframe>
        <object data={spy}/object></object><embed src={spy}/embed><video src={spy}/video autoplay></video>
        <table background={spy}/table><tr><td>cell</table><details open ontoggle="{run}">more</details>
        <svg onload="{run}"><image href={spy}/svg /><a href={spy}/svg-link><text>drawn</text></a></svg>
        <math><mtext><table><mglyph><style><!--</style>
        <p title="--&gt;&lt;img src={spy}/mutant&gt;"></table></math>
        <noscript><p title="</noscript><img src={spy}/noscript>"></noscript>
        <template shadowrootmode=open><img src={spy}/shadow></template><xmp><img src={spy}/xmp></xmp>
        <p lang='x" onclick="{spy}' class=note>&lt;img src="0" alt="" width=""&gt;</p>"""
    return html(body, f"&lt;/title&gt;&lt;img src={spy}/title&gt;", head)
