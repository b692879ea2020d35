import pytest

from visitant.errors import VisitantError
from visitant.people.folders import read_folder
from visitant.people.sheets import read_sheet


def listed(intake, folder):
    return [
        (each.id, each.name, [str(file.content.relative_to(folder)) for file in each.files])
        for each in intake.applicants
    ]


def test_a_littered_folder(tmp_path):
    litter = [
        ".DS_Store",
        "Ada_L/Thumbs.db",
        "Ada_L/._1.JPG",
        "Ada_L/1.AAE",
        "__MACOSX/x",
        "Ada_L/@eaDir/1.jpg",
    ]
    for name in ["Ada_L/1.JPG", "Ada_L/2020/2.png", "loose.jpg", "Empty/desktop.ini", *litter]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    intake = read_folder(tmp_path)
    assert listed(intake, tmp_path) == [(None, "Ada L", ["Ada_L/1.JPG", "Ada_L/2020/2.png"])]
    assert intake.strays == [("Empty", "an empty folder"), ("loose.jpg", "not in a person's folder")]


def test_one_persons_folder_asks_for_a_name(tmp_path):
    (tmp_path / "1.jpg").touch()
    with pytest.raises(VisitantError, match="--name"):
        read_folder(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        'id,name,photo\n007,"Ruiz, José",p/a.jpg\n,李明,b.jpg\n007,"Ruiz, José",c.jpg',
        "\ufeffsep=;\r\nID;Name;Photo\r\n007;Ruiz, José;p\\a.jpg\r\n"
        ";李明;b.jpg\r\n;;\r\n007;Ruiz, José;c.jpg\r\n",
        "Staff\r\r Photo \tnotes\tname\tid\rb.jpg\tx\t李明\r"
        "p/a.jpg\t\tRuiz, Jose\u0301 \t007\rc.jpg\t\tRuiz, José\t007",
    ],
)
def test_a_sheet_as_spreadsheets_save_it(tmp_path, text):
    (sheet := tmp_path / "people.csv").write_bytes(text.encode())
    intake = read_sheet(sheet)
    assert listed(intake, tmp_path) == [
        ("007", "Ruiz, José", ["p/a.jpg", "c.jpg"]),
        (None, "李明", ["b.jpg"]),
    ]
    assert intake.strays == []


def test_a_bad_row_is_named_and_stops_no_other(tmp_path):
    rows = ["id,name,photo", "1.2E+07,Ada,a.jpg", "2,Ruiz, José,b.jpg", "3,,c.jpg", "4,Cy,", "5,Di,d.jpg"]
    (sheet := tmp_path / "p.csv").write_text("\n".join(rows))
    intake = read_sheet(sheet)
    assert listed(intake, tmp_path) == [("5", "Di", ["d.jpg"])]
    assert [label for label, _ in intake.strays] == [f"p.csv, line {line}" for line in (2, 3, 4, 5)]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("name,photo\nJosé,a.jpg".encode("cp1252"), "CSV UTF-8"),
        (b"1,Ada,a.jpg", "no header row"),
        (b"id,name,photo\n1,Ada,a.jpg\n1,Bob,b.jpg", 'both "Ada" and "Bob"'),
        (b"Staff ID,name,photo\n1,Ada,a.jpg", "Call it id"),
        (b"name,photo,photo\nAda,a.jpg,b.jpg", "two columns"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(tmp_path, content, advice):
    (sheet := tmp_path / "p.csv").write_bytes(content)
    with pytest.raises(VisitantError, match=advice):
        read_sheet(sheet)
