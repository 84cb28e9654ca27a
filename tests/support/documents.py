"""Small PDF, XLSX and DOCX files, made by libraries that write them."""

import io
import zipfile

PRICES = [["Name", "SKU", "Price"], ["Copper Kettle", "QL-20417", "19.99"], ["Steel Kettle", "QL-20518", "24.50"]]


def pdf(*pages, borders="ALL", **options):
    """A page is a list of headings (`# ...`), paragraphs, tables, and None for a picture that fills it."""
    from fpdf import FPDF
    from PIL import Image

    document = FPDF()
    if options:
        document.set_encryption(owner_password="owner", **options)
    for parts in pages:
        document.add_page()
        for part in parts:
            is_heading = isinstance(part, str) and part.startswith("# ")
            document.set_font("helvetica", size=18 if is_heading else 10)
            if part is None:
                document.image(Image.new("L", (21, 29), 200), 0, 0, 210)
            elif isinstance(part, str):
                document.multi_cell(120, text=part.removeprefix("# "), new_x="LMARGIN")
            else:
                with document.table(part, borders_layout=borders, line_height=4, padding=2, v_align="T", width=130):
                    pass
            document.ln(6)
    return bytes(document.output())


def xlsx(rows, merged=()):
    """A cell may be a pair of its value and its number format."""
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title = "Prices"
    for row_number, row in enumerate(rows, 1):
        for column, given in enumerate(row, 1):
            value, number_format = given if isinstance(given, tuple) else (given, None)
            cell = sheet.cell(row_number, column, value)
            cell.number_format = number_format or cell.number_format
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def docx(heading, struck, rows):
    from docx import Document

    document, file = Document(), io.BytesIO()
    document.add_heading(heading, 1)
    document.add_paragraph().add_run(struck).font.strike = True
    document.sections[0].footer.paragraphs[0].text = "Smith & Sons"
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()
