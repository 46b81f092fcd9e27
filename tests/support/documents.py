"""Small PDF and Word files."""

import io

import docx


def text(x, y, words, size=11):
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {y} Td ({escaped}) Tj ET"


def lines(*texts, top=700):
    return [text(72, top - 14 * number, each) for number, each in enumerate(texts) if each]


def table(rows, top=500, *, ruled):
    drawn = []
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            drawn += [text(76 + 120 * x, top - 20 * y + 6, cell)]
            drawn += [f"{72 + 120 * x} {top - 20 * y} 120 20 re S"] * ruled
    return drawn


PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"


def pdf(*pages):
    """Each page is a list of drawing commands."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for stream in map("\n".join, pages):
        shared = "/Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< {shared} /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + index + trailer).encode("cp1252")


def word(title, *blocks, edit=None):
    """Each block is a paragraph or a table's rows."""
    document = docx.Document()
    document.add_heading(title)
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        grid = document.add_table(len(block), len(block[0]))
        for row, cells in zip(grid.rows, block, strict=True):
            for cell, value in zip(row.cells, cells, strict=True):
                cell.text = value
    if edit:
        edit(document)
    document.save(file := io.BytesIO())
    return file.getvalue()
