"""The text of a PDF file."""

import io
import time
from html import escape

from engines.webpages.content import MAX_COPY_CHARACTERS, Content, Unviewable
from engines.webpages.writing import note

MAX_PAGES = 50
ENOUGH_SECONDS = 5  # of processor time, after which no further page is begun


def read_pdf(data: bytes) -> Content:
    from pypdf import PdfReader, errors

    started = time.process_time()
    texts: list[str] = []
    try:
        pdf = PdfReader(io.BytesIO(data))
        for page in pdf.pages[:MAX_PAGES]:
            texts.append(page.extract_text()[: MAX_COPY_CHARACTERS // MAX_PAGES].strip())
            if time.process_time() - started > ENOUGH_SECONDS:
                break
        title, total = str((pdf.metadata and pdf.metadata.title) or ""), len(pdf.pages)
    except (errors.FileNotDecryptedError, errors.DependencyError):
        raise Unviewable("The PDF file is encrypted") from None
    except Exception:  # bad bytes raise errors of every kind
        raise Unviewable("The PDF file is damaged or too complex to read") from None
    if not any(texts):
        raise Unviewable("The PDF file has no text; it may be a scan")
    extent = f"the first {len(texts)} of its {total:,} pages" if len(texts) < total else "its text"
    pages = "<hr>".join(f'<p dir="auto">{escape(text)}</p>'.replace("\n", "<br>") for text in texts)
    heading = note(f"This is a PDF file. The copy shows {extent}, without pictures or layout.")
    return Content("pdf", title, "\n".join(texts), heading + pages)
