"""Files as people save them, and files that must be refused."""

import zipfile

import openpyxl
import pytest

from mentalbm.errors import InputError
from mentalbm.human.reading import formats, limits
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.reading.sheets import read_files
from mentalbm.jobs.steps import finish

CLEAN = "name,problem,rt,correct\nZoë,2 × 3,0.8,1\nZoë,2 × 3,1.25,1\nZoë,7 × 8,1.5,1\n"
EXPECTED = {(2, 3): 1025, (7, 8): 1500}
HEADER, _, BODY = CLEAN.partition("\n")


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(means, save, encoding):
    assert means(save(CLEAN, encoding=encoding)) == EXPECTED


@pytest.mark.parametrize(("name", "encoding"), [("Šťastný", "cp1250"), ("山田、太郎", "cp932")])
def test_names_in_other_windows_code_pages_do_not_spoil_the_times(means, save, name, encoding):
    text = CLEAN.replace("Zoë", name).replace("×", "x")
    assert means(save(text, encoding=encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("Zoë", '"Zoë" '),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n\r\n,,,\r\n"),
        CLEAN.upper(),
        CLEAN.replace(",1\n", " s,1\n").replace("rt", "RT (s)"),
        "Reaction times, problem by problem\nParticipant:,12\n\n" + CLEAN,
        CLEAN.replace("2 × 3", "２ × ３"),
        CLEAN + "Mean,,1.18,\nNotes: one, two, three, four, five\n",
        CLEAN + CLEAN.partition("\n")[0] + "\nZoë,2 × 3,NA,1\nZoë,2 × 3,-999,1\n",
        CLEAN + "Zoë,7 × 8,1.\0\0\0",
    ],
)
def test_ways_of_saving(means, text):
    assert means(text) == EXPECTED


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


ROWS = [
    ["Our class"],
    [],
    ["addend1", "addend2", "rt", "correct"],
    [2, 3, 0.8, True],
    [7.0, "8", 1.234, True],
]


def test_a_workbook_is_read_from_the_sheet_with_data(means, tmp_path):
    path = workbook(tmp_path / "class.xlsx", Notes=[["by", "date"], ["me", "today"]], Data=ROWS)
    assert means(path) == {(2, 3): 800, (7, 8): 1234}


def test_a_strict_open_xml_workbook(means, tmp_path):
    usual = zipfile.ZipFile(workbook(tmp_path / "usual.xlsx", Data=ROWS))
    with usual, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as strict:
        for name in usual.namelist():
            xml = usual.read(name).decode().replace("<workbook ", '<workbook conformance="strict" ')
            for space in ("spreadsheetml", "officeDocument"):
                old = f"schemas.openxmlformats.org/{space}/2006/"
                xml = xml.replace(old, f"purl.oclc.org/ooxml/{space}/")
            strict.writestr(name, xml)
    assert means(tmp_path / "strict.xlsx") == {(2, 3): 800, (7, 8): 1234}


def test_two_sheets_with_data_are_a_question(preview, means, tmp_path):
    path = workbook(tmp_path / "class.xlsx", Ann=ROWS, Ben=[ROWS[2], [2, 3, 1000, 1]])
    question = preview(path).readings[0].question
    assert [answer.label for answer in question.candidates] == ["Ann", "Ben", "all"]
    assert means(path, sheet="ben") == {(2, 3): 1000}
    assert means(path, sheet="all") == {(2, 3): 900, (7, 8): 1234}
    assert "Unknown sheet" in preview(path, sheet="Cy").readings[0].error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("2,3,800\n7,8,900\n", "No row names its columns"),
        (CLEAN + '"Zoë,2 × 3,1,1\n' + BODY, "Line 5 opens a quotation mark"),
        ("addend1,addend2,rt\n2,3,987\n7,8,1,234\n", "Line 3 has more cells"),
        ("addend1,addend2,rt\n2,3,987\naddend2,addend1,rt\n7,8,900\n", "Line 3 repeats the header"),
        ("problem,rt,,\n8,+,7,950\n", "spills over 3 cells"),
        ('[{"rt": 800, "stimulus": "2 + 3"}]', "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Excel"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither text"),
        ("problem,correct\n2+3,1\n", "No column holds reaction times"),
        ("addend1,addend2,rt,correct\n2,3,800,0\n", r"Every row was left out: wrong answer \(1\)"),
    ],
)
def test_refusals_name_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        import_tables([save(content)])


def test_missing_file_and_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: It cannot be read"):
        import_tables([tmp_path / "gone.csv"])
    with pytest.raises(InputError, match="empty"):
        import_tables([tmp_path])


def test_a_file_past_the_limit_is_refused_unread(save, monkeypatch):
    monkeypatch.delattr(formats, "read_text")
    path = save(CLEAN)
    with path.open("r+b") as file:
        file.truncate(limits.BYTES + 1)
    (file,) = finish(read_files([path]))
    assert "the limit is 300 MB" in file.error


@pytest.mark.parametrize(("limit", "value"), [("ROWS", 7), ("CELLS", 20)])
def test_a_workbooks_sheets_count_together(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert import_tables([workbook(tmp_path / "one.xlsx", Ann=ROWS)])
    with pytest.raises(InputError, match=f"{value} {limit.lower()}"):
        import_tables([workbook(tmp_path / "two.xlsx", Ann=ROWS, Ben=ROWS)])


def test_a_workbook_counts_as_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BYTES", limits.MEGABYTE)
    path = workbook(tmp_path / "small.xlsx", Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 2 * limits.MEGABYTE)
    with pytest.raises(InputError, match=r"Unpacked, the workbook has 2\.0 MB"):
        import_tables([path])


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("ROWS", 3, "3 rows"),
        ("COLUMNS", 3, "3 columns"),
        ("CELLS", 10, "10 cells"),
        ("FILES", 1, "1 files"),
        ("BYTES", len(CLEAN) + 20, "Together"),
        ("LINE_CHARACTERS", 10, "on one line"),
        ("PEOPLE_TIMES_PROBLEMS", 1, "people × problems"),
    ],
)
def test_limits(save, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=cause):
        import_tables([save(CLEAN), save(CLEAN, "other.csv")])


def test_reading_reports_often_and_can_be_cancelled(save):
    path = save(HEADER + "\n" + BODY * 20_000)
    fractions = [report.fraction for report in read_files([path])]
    assert len(fractions) > 30
    assert fractions == sorted(fractions)
    reading = read_files([path])
    assert next(report for report in reading if report.fraction > 0.2).partial is None
    reading.close()  # a file left open would warn, which fails the test
