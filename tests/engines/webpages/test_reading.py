import re
import time
from contextlib import closing
from html.parser import HTMLParser

import pytest

from engines.archive import Archive
from engines.webpages import obstacles, reader
from engines.webpages.content import MAX_COPY_CHARACTERS, MAX_HTML_BYTES, File, Forward, Unviewable
from engines.webpages.copies import MAX_EMBEDDED, assemble
from engines.webpages.formats import read
from engines.webpages.images import store_image
from tests.cast import picture
from tests.real_data import real_data
from tests.web_samples import PROSE, hostile, html, mhtml, pdf

URL = "https://garden.example/plants/rose?from=bing"
SCRIPT = "<script src=app.js></script>"


def page(*arguments, **options):
    return read(File(html(*arguments, **options), URL, "text/html"))


def reason(data, media_type="text/html"):
    with pytest.raises(Unviewable) as raised:
        read(File(data, URL, media_type))
    return str(raised.value)


def elements(markup):
    """By another parser than the two that wrote it."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(markup)
    return found


def test_the_text_is_what_a_visitor_sees_with_a_line_for_each_block():
    content = page(
        """<h1>The <i>ro</i>se</h1>loose<p>one
        two<br>three<table><tr><td>a<td>b</table><script>x</script><style>y</style><!-- z -->
        <p hidden>no<p style="DISPLAY: none">no</p><dialog>no</dialog><select><option>no</select>
        <form><details><summary>folded</summary>inside</details></form><div hidden id="S:1">late</div>
        <my-card>1 &lt; 2</my-card><svg><title>icon</title></svg>""",
        title=" Roses\n &amp; thorns ",
    )
    assert content.title == "Roses & thorns"
    expected = ["The rose", "loose", "one two", "three", "a", "b", "folded", "inside", "late", "1 < 2"]
    assert content.text.splitlines() == expected


@pytest.mark.parametrize(
    ("text", "encoding", "meta", "header"),
    [
        ("ığş", "iso-8859-9", "", "ISO-8859-9"),
        ("ığş", "cp1254", "windows-1254", ""),
        ("Привет", "cp1251", "utf-8", "windows-1251"),
        ("Привет", "koi8-r", "koi8-r", "no-such-thing"),
        ("“quoted”", "cp1252", "", "iso-8859-1"),
        ("中文镕", "gbk", "gb2312", ""),
        ("①日本", "cp932", "", "Shift_JIS"),
        ("ığş", "utf-8-sig", "koi8-r", "windows-1251"),
        ("ığş", "utf-16", "", "utf-8"),
        ("ığş", "utf-8", "", ""),
    ],
)
def test_a_bom_outranks_the_header_and_the_header_the_page(text, encoding, meta, header):
    data = html(text, text, f'<meta charset="{meta}">').decode().encode(encoding)
    content = read(File(data, URL, "text/html", header))
    assert (content.title, content.text) == (text, text)
    if not meta:
        assert read(File(text.encode(encoding), URL, "text/plain", header)).text == text


def test_a_stray_byte_spoils_only_itself_but_a_garbled_page_is_not_shown():
    assert read(File("<p>çiçekler ".encode() + b"\xff", URL, "text/html", "utf-8")).text == "çiçekler \ufffd"
    russian = "<p>Привет, мир! Сегодня в нашем саду расцвели розы.".encode("cp1251")
    assert read(File(russian, URL, "text/html")).text.startswith("Привет")
    assert "encoding" in reason(b"<meta charset=utf-8>" + russian)


def test_images_are_found_behind_lazy_loaders_and_srcsets():
    content = page(
        """<img src="a.jpg" alt=" A\n rose "><img src="data:image/gif;base64,R0lG" data-src="/lazy.jpg">
        <noscript><img src="/lazy.jpg"></noscript><img src=pixel.gif width=1 height=1>
        <img src=small.jpg srcset="w_400,q_1/b.jpg 400w, w_900,q_1/b.jpg 900w,huge.jpg 3000w">
        <img srcset="one.jpg, two.jpg 2x"><picture><source srcset="//other.example/p.webp"><img></picture>
        <img src="file:///etc/hostname"><img src="http://[bad"><img src="a.jpg">
        <video poster=still.jpg></video>""",
        head='<base href="https://cdn.example/files/">',
    )
    assert [image.url.removeprefix("https://cdn.example") for image in content.images] == [
        *("/files/a.jpg", "/lazy.jpg", "/files/w_900,q_1/b.jpg", "/files/two.jpg"),
        *("https://other.example/p.webp", "/files/still.jpg"),
    ]
    assert content.images[0].alt == "A rose"
    assert content.body.count('src="1"') == 1


def test_links_show_where_they_lead_but_never_the_pages_own_address():
    content = page(
        '<a href="tulip#care">a</a><a href="https://www.shop.example/r%C3%B6s?id=1">b</a>'
        '<a href="tulip">c</a><a href="#top">d</a><a href="">e</a><a href="mailto:a@b.example">f</a>'
    )
    assert content.links == ["https://garden.example/plants/tulip", "https://www.shop.example/r%C3%B6s?id=1"]
    targets = [attributes["data-to"] for tag, attributes in elements(content.body) if tag == "a"]
    assert targets == ["/plants/tulip", "shop.example/rös", "/plants/tulip"]
    assert "bing" not in content.body


def test_what_held_only_icons_is_left_out_and_neighbouring_controls_are_set_apart():
    content = page(
        "<ul><li><a href=/x><svg></svg></a></ul><label>Red</label><label>White</label><table><td><td>b"
    )
    assert [tag for tag, _ in elements(content.body)] == ["div", "div", "table", "tbody", "tr", "td", "td"]
    assert content.text == "Red White\nb"


def check_inert(copy):
    assert [tag for tag, _ in elements(copy.partition("<body>")[0])] == [
        *("html", "head", "meta", "meta", "meta", "title", "style")
    ]
    harmless = {
        "lang",
        "dir",
        "title",
        "data-to",
        "alt",
        "width",
        "height",
        "class",
        "colspan",
        "rowspan",
        "start",
    }
    for tag, attributes in elements(copy.partition("<body>")[2]):
        assert not re.fullmatch(
            "script|style|link|meta|base|i?frame|form|input|object|embed|svg|math|video", tag
        )
        assert attributes.pop("src", "data:image/jpeg;").startswith("data:image/jpeg;")
        assert attributes.keys() <= harmless


def test_a_hostile_page_leaves_nothing_that_could_run_load_or_navigate(tmp_path):
    archive, content = Archive(tmp_path), read(File(hostile("http://spy.example"), URL))
    copy = assemble(content.title, content.body, [store_image(picture(1), archive)], archive)
    check_inert(copy)
    assert copy.count("data:image/jpeg") == 1
    assert "Picture not archived: &lt;img" in copy


def test_real_pages_give_inert_copies_or_the_right_reason(tmp_path):
    failed = {}
    for path in real_data("engines").glob("*/*.html"):
        try:
            content = read(File(path.read_bytes(), URL, "text/html"))
        except Unviewable as why:
            failed[path.name] = str(why)
        else:
            check_inert(assemble(content.title, content.body, [], Archive(tmp_path)))
    assert failed.pop("2026-06-captcha.html") == obstacles.CHALLENGE
    assert obstacles.CHALLENGE not in failed.values() and len(failed) <= 2, failed


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (html(f"<div id=root></div>{SCRIPT}"), obstacles.NEEDS_SCRIPTS),
        (html(f"<noscript>Bu site JavaScript gerektirir.</noscript>{SCRIPT}"), obstacles.NEEDS_SCRIPTS),
        (html(f"<img src=logo.png><p>Loading…{SCRIPT}"), obstacles.NEEDS_SCRIPTS),
        (html(f"<a href=/>Home</a><div id=app> </div>© Shop{SCRIPT}"), obstacles.NEEDS_SCRIPTS),
        (html(f"<a href=/about>About</a><script>{'x;' * 20_000}</script>"), obstacles.NEEDS_SCRIPTS),
        (html("garden.example", title="Just a moment..."), obstacles.CHALLENGE),
        (html("Press and hold to confirm you are a human."), obstacles.CHALLENGE),
        (html("<form id=challenge-form>Lütfen bekleyin</form>"), obstacles.CHALLENGE),
        (b"<frameset><frame src=a></frameset>", obstacles.FRAMES),
        (html(" "), obstacles.EMPTY),
        (b"", "The file is empty"),
    ],
    ids=range(11),
)
def test_a_page_that_would_pass_for_irrelevant_is_unviewable(data, expected):
    assert reason(data) == expected


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Rose</h1><p>A flower.{SCRIPT}",
        f"<img src=rose.jpg>{SCRIPT}",
        f"<p>{PROSE}<noscript>Please enable JavaScript to see the comments.</noscript>{SCRIPT}",
        f"<div id=app></div><noscript><p>{PROSE}</noscript>{SCRIPT}",
        f"<p>Why sites ask you to verify you are human. {PROSE * 6}",
        f"<p>{PROSE}<form>Write to us. Please confirm you are not a robot.</form>",
        "<h1>How to enable JavaScript</h1>",
    ],
    ids=range(7),
)
def test_a_page_that_only_resembles_one_is_kept(body):
    assert page(body).title == "Roses"


def test_a_refresh_is_followed_where_a_visitor_would_be_sent_on():
    def refreshing(content, body=PROSE, within="{}"):
        return page(body, head=within.format(f'<meta http-equiv="Refresh" content="{content}">'))

    onward = Forward("https://garden.example/plants/new")
    assert refreshing("0; URL='new'") == refreshing("3,new") == refreshing("30;url=new", "Moved") == onward
    assert refreshing("0;url=new", SCRIPT, "<noscript>{}</noscript>") == onward
    assert refreshing("0;url=new", PROSE, "<noscript>{}</noscript>").text
    for staying in ("300", "600;url=new", f"0;url={URL}", "0;url=javascript:x", "0;url=file:///x"):
        assert refreshing(staying).text == PROSE.strip()


def test_plain_text_stays_text_and_other_files_are_named():
    content = read(File(b"<script>x</script>\n  indented", URL, "text/plain"))
    assert (content.format, content.text) == ("text", "<script>x</script>\n  indented")
    assert [tag for tag, _ in elements(content.body)] == ["pre"]
    assert reason(b"PK\3\4" + bytes(100), "application/zip").endswith("(application/zip)")
    assert "not a web page" in reason(bytes(range(256)))


def test_a_pdf_gives_its_text_and_says_how_much_of_it():
    content = read(File(pdf([f"<b>Leaf {number}" for number in range(60)]), URL, "text/html"))
    assert (content.format, content.title) == ("pdf", "A paper")
    assert content.text.splitlines() == [f"<b>Leaf {number}" for number in range(50)]
    assert "the first 50 of its 60 pages" in content.body and "<b>" not in content.body
    assert "scan" in reason(pdf([""]))
    assert "damaged" in reason(pdf(["cut"])[:200])


def test_a_single_file_brings_its_own_images_and_is_refused_when_cut_off():
    saved = mhtml(URL, html("<img src=a.jpg><img src=b.jpg>"), {"https://garden.example/plants/a.jpg": b"A"})
    assert [image.data for image in read(File(saved)).images] == [b"A", b""]
    assert "cut off" in reason(saved[:-30])


def test_deep_and_long_pages_are_flattened_cut_or_quickly_refused():
    deep = page("<div><b>" * 2000 + "bottom" + "</b></div>" * 2000 + "<p>after")
    assert deep.text == "bottom\nafter" and len(elements(deep.body)) < 110 + 2000
    long = page(f"<p>{PROSE}" * 10_000)
    assert len(long.body) < MAX_COPY_CHARACTERS * 1.01 and "The copy ends here" in long.body
    assert "The copy ends here" in page("x" * (MAX_COPY_CHARACTERS + 1)).body
    many = page("".join(f"<img src={number}.jpg>" for number in range(500)))
    assert len(many.images) == 50
    started = time.process_time()
    assert "5,000 deep" in reason(b"<div>" * 1_000_000)
    assert "10 MB" in reason(b"a" * (MAX_HTML_BYTES + 1))
    assert time.process_time() - started < 2


def test_one_image_repeated_cannot_blow_up_the_copy(tmp_path):
    archive, content = Archive(tmp_path), page("<img src=a.jpg>" * 2000)
    copy = assemble("", content.body, [store_image(picture(1, (800, 600)), archive)], archive)
    assert MAX_EMBEDDED * 0.9 < len(copy) < MAX_EMBEDDED * 1.1


def test_a_file_that_takes_too_long_is_stopped_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(reader, "MAX_SECONDS", 0.3)
    with closing(reader.Reader()) as reading:
        for slow in (b"<p>" + b"<span>x</p>" * 500_000, pdf(["x"], repeats=500_000)):
            with pytest.raises(Unviewable, match="takes longer"):
                reading.read(File(slow))
        assert reading.read(File(html())).title == "Roses"
