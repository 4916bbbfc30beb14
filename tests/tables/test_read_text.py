import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo import InputError
from sudowoodo.tables.header import UnsureHeader
from sudowoodo.tables.read import read_numbered, read_table

CLEAN = 'id,name,price\n1,José Núñez,1234.50\n2,"Smith, Ann",12\n3,Bob,3\n'
TABLE = {"id": ["1", "2", "3"], "name": ["José Núñez", "Smith, Ann", "Bob"], "price": ["1234.50", "12", "3"]}
HEADER, BODY = CLEAN.split("\n", 1)


def read(text, **settings):
    return read_table(text.encode(), "list.csv", **settings).to_dict("list")


def separated_by(separator):
    return CLEAN.replace(",", separator).replace(f'"Smith{separator} Ann"', "Smith, Ann")


SAVED_AS = {
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "bars": separated_by("|"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "Excel's separator hint": "sep=;\r\n" + separated_by(";"),
    "a space after each comma": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "spaces around headers": " id ,name ,price \n" + BODY,
    "a title": "Price list\n" + CLEAN,
    "a title with a comma": "Prices, March 2024\n" + CLEAN,
    "a title with another separator": "Prices; March\n\n" + CLEAN,
    "a title padded with separators": "Price list,,\n,,\n" + CLEAN,
    "a centred title": ",Price list,\n" + CLEAN,
    "export details": "Report,Prices\nExported,2024-01-31\n\n" + CLEAN,
    "group names": "Product,,Money\n" + CLEAN,
    "units": f"{HEADER}\n,,EUR\n{BODY}",
    "a rule": f"{HEADER}\n---,----,-----\n{BODY}",
    "a total": CLEAN + 'Total,,"1,249.50"\n',
    "empty rows": f"\n{HEADER}\n\n" + BODY.replace("\n", "\n  \n,,\n"),
    "a separator after each line": CLEAN.replace("\n", ",\n"),
    "a separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "a separator after the header": HEADER + ",\n" + BODY,
    "an empty first column": "".join(f",{line}\n" for line in ("Price list,,", *CLEAN.splitlines())),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_an_ordinary_file_reads_like_a_clean_one(form):
    assert read(SAVED_AS[form]) == TABLE


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "Zoë 김 😀") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")),
        ("cp1252", "François Müller, café"),
        ("cp1250", "Antonín Dvořák"),
        ("cp1251", "Иван Петров"),
        ("cp932", "山田太郎さん"),
    ],
)
def test_encodings_are_recognised(encoding, name):
    assert read_table(f"id;name\n1;{name}\n".encode(encoding)).to_dict("list") == {"id": ["1"], "name": [name]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_in_the_last_row_is_not_missed(encoding):
    assert read_table(("name\n" + "Ann Lee\n" * 40_000 + "José\n").encode(encoding)).name.iloc[-1] == "José"


def test_cells_stay_text_exactly():
    cells = ["00123", "1E5", "NA", "null", "1234567890123456789", " padded ", "TRUE", '5" disk', "=1+1", "1.0"]
    assert read("key,value\n" + "".join(f"k,{cell}\n" for cell in cells))["value"] == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, Ann", "Lee, Bo", "Roe, Al"],
        ["1 High St, Leeds, UK", "2 Low Rd, York, UK"],
        ["red;blue", "green;red", "blue;grey"],
        ["Mon; Tue", "Mon; Tue; Wed", "Fri; Sat; Sun; Mon"],
        ["Fri", "Mon; Tue; Wed", "Thu; Sat; Sun"],
        ["Mon; Tue", "Wed 9; Thu 5", "Fri 9; Sat 5; Sun 1"],
        ["Home|Tools|Saws", "Home|Tools|Drills", "Home|Garden|Hoses"],
        ["12,5", "3,25", "7"],
        ["Ann", "Bo", "a,b,c", "Cy"],
        ["https://example.com/?a=1;b=2|3", "https://example.org"],
    ],
)
def test_one_column_stays_one_column(cells):
    assert read("\n".join(["value", *cells])) == {"value": cells}


def test_a_title_is_found_above_a_table_with_no_figures():
    assert list(read("Members\nname,city,pet\nAnn,York,cat\nBo,Hull,dog\n")) == ["name", "city", "pet"]


def test_decimal_commas_do_not_pass_for_separators():
    assert read("price, net;weight, kg\n1,5;2,25\n3,5;4,75\n")["price, net"] == ["1,5", "3,5"]


def test_blank_and_repeated_headers_get_names():
    assert list(read(",name,name,,city\na,Ann,Lee,x,York\nb,Bo,Roe,y,Hull\n")) == [
        *("column_1", "name", "name_2", "column_4", "city")
    ]


def test_a_note_beside_a_row_is_not_a_header():
    assert read("name,city,\nAnn,York,\n\nBo,Hull,call back\nCy,Bath,\n")["name"] == ["Ann", "Bo", "Cy"]


def test_a_file_with_no_header_keeps_its_first_row():
    assert list(read(BODY).values()) == list(TABLE.values())


PEOPLE = "Bo Roe,Hull,bo@example.com,1985\nCy Poe,York,cy@example.org,1991\nDi Moe,Bath,di@example.com,1979\n"


def columns_of(text, *places):
    return "".join(",".join(line.split(",")[place] for place in places) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    ("first", "places"),
    [
        ("Ann Lee,York,,", (0, 1)),
        ("Ann Lee,Ely,ann@example.com,", (0, 1, 2)),
        ("Ann Lee,Ely,,1990", (0, 1, 3)),
        ("Ann Lee,Ely,ann@example.com,", (0, 1, 2, 3)),
        ("Ann Lee,Ely,ann@example.com,n/a", (0, 1, 2, 3)),
        (",York,,", (0, 1, 2, 3)),
    ],
)
def test_a_first_row_like_the_others_is_kept(first, places):
    text = columns_of(f"{first}\n{PEOPLE}", *places)
    assert read(text) == read(text, header_row=0)


@pytest.mark.parametrize("header", ["Full Name,Home", "member,home", "Member,Home", "Nom complet,Ville"])
def test_a_header_is_found_above_words_alone(header):
    rows = columns_of(PEOPLE, 0, 1)
    assert list(read(f"{header}\n{rows}")) == list(read(f"{header}\n{rows}{header}\n{rows}")) == header.split(",")


def test_a_long_question_is_a_header():
    answers = "The talks before lunch\nNone of it at all\nMeeting the other members\n"
    assert list(read(f"What did you like most?\n{answers}")) == ["What did you like most?"]


def test_a_first_row_that_could_be_either_is_asked_about():
    text = columns_of(f"Ann Lee,Ely\n{PEOPLE}", 0, 1)
    with pytest.raises(UnsureHeader, match=r"list\.csv line 2 could be the header or the first row") as doubt:
        read(f"\n{text}")
    assert doubt.value.line == 2
    assert [len(next(iter(read(text, header_row=line).values()))) for line in (0, 1)] == [4, 3]


@pytest.mark.parametrize("header", ["country,2019,2020", "0,1,2", "name,q1,q2"])
def test_headers_may_hold_digits(header):
    values = "a1,b2" if "q1" in header else "1500,1600"
    assert list(read(f"{header}\nPeru,{values}\nChad,{values}\n")) == header.split(",")


@pytest.mark.parametrize("last", ["Total,France,7", "Total,,99"])
def test_a_firm_called_total_is_data(last):
    assert read(f"firm,country,sites\nEni,Italy,3\nOMV,Austria,4\n{last}\n")["firm"] == ["Eni", "OMV", "Total"]


def test_tab_separated_text_may_have_no_quoting():
    assert read('id\ttitle\n1\t"Heroes" live\n2\t"Open\n3\tShut\n')["title"] == ['"Heroes" live', '"Open', "Shut"]


def test_rows_are_numbered_by_the_line_they_start_on():
    assert read_numbered(b'Labels\n\na,b\nx,"two\nlines"\n\ny,z\n').index.tolist() == [4, 7]


def test_a_header_alone_is_a_table_with_no_rows():
    assert read(HEADER) == {"id": [], "name": [], "price": []}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "4,Lee, Bo,5\n", "list.csv line 5 has 4 cells where the header has 3"),
        (f"{HEADER}\n4,Lee, Bo,5\n{BODY}", "list.csv line 2 has 4 cells where the header has 3"),
        ("name,city\nLee, Bo,York\nRoe, Al,Hull\n", "list.csv line 2 has 3 cells where the header has 2"),
        (CLEAN + "4,Le", "list.csv line 5 has 2 cells where the header has 3"),
        (f'{HEADER}\n0,"Lee,5\n{BODY}', "list.csv line 2 has a quote that does not close"),
        (CLEAN + '4,Lee,"5', "list.csv line 5 has a quote that does not close"),
        ("", "list.csv is empty"),
        (" \n,,\n", "list.csv is empty"),
        ("%PDF-1.7\n\0\0\0\1", "list.csv is not text"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_settings_overrule_what_would_be_guessed():
    assert read("a:b\n1:2,3\n", separator=":") == {"a": ["1"], "b": ["2,3"]}
    assert read("a,b\nc,d\ne,f\n", header_row=2) == {"c": ["e"], "d": ["f"]}
    assert read("a,b\n", header_row=0) == {"column_1": ["a"], "column_2": ["b"]}
    assert read(SAVED_AS["a total"], header_row=1)["id"][-1] == "Total"
    assert read_table("price\n£5\n".encode("cp1252"), encoding="cp1252").price[0] == "£5"


def test_every_row_can_be_kept():
    text = f"Prices\n\n{HEADER}\n,,EUR\n,,\n\n{BODY}Total,,1249.50\n"
    assert read(text, every_row=True)["price"] == ["EUR", "", "1234.50", "12", "3", "1249.50"]
    assert read('name\nAnn\n""\nBo\n\n', every_row=True) == {"name": ["Ann", "", "Bo"]}


def test_a_path_may_carry_settings(tmp_path):
    (tmp_path / "list #2.txt").write_text("x:y\na:b\nc:d\n")
    assert read_table(f"{tmp_path / 'list #2.txt'}#separator=:#header_row=2").to_dict("list") == {
        "a": ["c"],
        "b": ["d"],
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"separator": "::"}, "give one character"),
        ({"encoding": "klingon"}, "cannot have encoding 'klingon'"),
        ({"encoding": "ascii"}, "line 2 is not ascii text"),
        ({"header_row": -1}, "give a line number"),
        ({"header_row": 9}, "nothing on or after line 9"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **settings)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv cannot be read"):
        read_table(tmp_path / "absent.csv")


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from([*',;\t|"\n\n\r {}[]:-', "a", "name", "1", "2020", "é", "Total", "kg", "sep="])))
def test_any_text_gives_a_table_of_text_or_one_line_of_explanation(pieces):
    try:
        table = read_table("".join(pieces).encode())
    except InputError as error:
        assert str(error).startswith("the file ") and "\n" not in str(error)
    else:
        assert table.columns.is_unique and all(table.columns) and (table.dtypes == "str").all()
