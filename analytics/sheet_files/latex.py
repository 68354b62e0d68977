"""A table to `\\input` into a paper, with its notes under it."""

import re
import unicodedata
from collections.abc import Sequence

from analytics.findings import Column, Sheet
from analytics.sheet_files.printed import LONG_CELL, printed

ROWS_IN_A_FLOAT = 30  # a longer table must break across pages
LONG_WORD = re.compile(r"\S{28,}")  # would run into the next column, as an address does
ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After a row's end, LaTeX would take these for options.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "\u200b": r"\allowbreak{}",
        # Signs of our own wording, which pdfLaTeX does not know.
        "−": "$-$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "≈": r"$\approx$",
        "τ": r"$\tau$",
    }
)


def _breakable(word: re.Match[str]) -> str:
    return "\u200b".join(re.findall(".{1,14}", word[0]))


def escaped(text: str) -> str:
    spaced = "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp", "Zs") else c for c in text)
    text = LONG_WORD.sub(_breakable, unicodedata.normalize("NFC", spaced)).translate(ESCAPES)
    for mark in "-,'":  # fonts join a pair of these into a dash or a quotation mark
        text = text.replace(mark * 2, f"{mark}{{}}{mark}").replace(mark * 2, f"{mark}{{}}{mark}")
    return text


def _alignments(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> str:
    wide = [any(len(row[index]) > LONG_CELL for row in rows) for index in range(len(columns))]
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{min(0.45 / max(sum(wide), 1), 0.3):.2f}\linewidth}}"
    return "".join(
        wrapped if is_wide else "r" if column.is_number else "l"
        for column, is_wide in zip(columns, wide, strict=True)
    )


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"


def _remark(text: str, columns: int) -> str:
    return text and "\n" + rf"\multicolumn{{{columns}}}{{p{{0.95\linewidth}}}}{{\quad {escaped(text)}}} \\"


def latex_table(sheet: Sheet) -> str:
    columns, rows = printed(sheet, sheet.lines)
    alignments = _alignments(columns, [cells for cells, _ in rows])
    caption = rf"\caption{{{escaped(sheet.title)}}}"
    head = [r"\toprule", _row([column.label for column in columns]), r"\midrule"]
    body = [*(_row(cells) + _remark(remark, len(columns)) for cells, remark in rows), r"\bottomrule"]
    notes = [rf"\noindent {escaped(text)}\par" for text in (sheet.note, *sheet.caveats) if text]
    if len(rows) <= ROWS_IN_A_FLOAT:
        lines = [
            r"\begin{table}[htbp]\centering\small",
            caption + r"\smallskip",
            r"\sbox0{" + rf"\begin{{tabular}}{{{alignments}}}",
            *head,
            *body,
            r"\end{tabular}}",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi",
            r"\par\smallskip\raggedright\footnotesize",
            *notes,
            r"\end{table}",
        ]
    else:
        lines = [
            r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{longtable}}{{{alignments}}}",
            caption + r" \\",
            *(*head, r"\endfirsthead", *head, r"\endhead"),
            *body,
            r"\end{longtable}",
            *notes,
            r"\endgroup",
        ]
    needs = [
        r"% Needs \usepackage{array,booktabs,graphicx,longtable}; pdfLaTeX also \usepackage[T1]{fontenc}.",
        "% Scripts other than Latin need XeLaTeX or LuaLaTeX, and a font that has them.",
    ]
    return "\n".join([*needs, *lines, ""])
