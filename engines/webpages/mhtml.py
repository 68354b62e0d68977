"""A page that a browser saved as a single file, with its images."""

from dataclasses import replace

from engines.mhtml import unpack
from engines.webpages.content import Content, File, Forward, Unviewable
from engines.webpages.html_pages import read_html


def read_mhtml(file: File) -> Content | Forward:
    bundle = unpack(file.data)
    if bundle is None:
        raise Unviewable("The MHTML file is cut off or damaged")
    content = read_html(File(bundle.page, bundle.url or file.url, "text/html", bundle.charset))
    if isinstance(content, Content):
        content.images = [
            replace(image, data=bundle.file(image.url) or image.data) for image in content.images
        ]
    return content
