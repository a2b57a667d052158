"""Input past a limit is refused, in a process that has too little memory to load it."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from gdcore.tables import limits

READ_UNDER_A_CAP = """
import resource, sys
from gdcore import InputError, read_table
import psutil
read_table(b"x,y\\n1,2\\n3,5\\n")
cap = psutil.Process().memory_info().data + 400 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        print(read_table(path).frame.shape)
    except InputError as error:
        print(error)
"""


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, blocks in parts.items():
            with packed.open(name, "w") as part:
                for block in blocks:
                    part.write(block)
    return file.getvalue()


def xlsx_with_a_far_cell():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ALL1000000"] = 1
    book.save(file)
    return file.getvalue()


def ods_with_repeats(rows, columns):
    content = f"""<office:document-content><office:body><office:spreadsheet>
    <table:table table:name="s"><table:table-row table:number-rows-repeated="{rows}"
    ><table:table-cell table:number-columns-repeated="{columns}" office:value-type="float"
    office:value="1"/></table:table-row></table:table>
    </office:spreadsheet></office:body></office:document-content>"""
    return archive(
        {
            "mimetype": [b"application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": [b"<manifest:manifest/>"],
            "content.xml": [content.encode()],
        }
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory needs Linux")
def test_refusals_are_quick_and_small(tmp_path):
    zeros = [bytes(limits.MEGABYTE)] * (limits.MAX_UNPACKED_BYTES // limits.MEGABYTE + 1)
    cases = [
        (b"", "larger than the limit of 500 MB"),
        (b"x,y\n" + b"1,2\n" * (limits.MAX_ROWS + 1000), "2,000,000 rows"),
        (b"x,y\r" + b"1,2\r" * (limits.MAX_ROWS + 1000), "2,000,000 rows"),
        ((b"1," * limits.MAX_COLUMNS + b"1\n") * 3, "2,001 columns"),
        (b"1," * 5_000_000, "too long"),
        ((b"1," * 1500 + b"2\n") * 300 + b"1,2\n" * 100_000, "50,000,000 cells"),
        (archive({"xl/worksheets/sheet1.xml": zeros}), "unpacks to more"),
        (xlsx_with_a_far_cell(), "10,000,000 cells"),
        (ods_with_repeats(90_000, 1000), "10,000,000 cells"),
    ]
    paths = [tmp_path / str(at) for at in range(len(cases))]
    for path, (data, _) in zip(paths, cases, strict=True):
        path.write_bytes(data)
    with paths[0].open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    answers = subprocess.check_output([sys.executable, "-c", READ_UNDER_A_CAP, *paths], text=True)
    for answer, (_, cause) in zip(answers.splitlines(), cases, strict=True):
        assert cause in answer


def test_the_limits_load_without_pandas():
    code = "import sys, gdcore.tables.limits; print({'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
