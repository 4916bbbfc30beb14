"""Collections of tables with known types, on which the column task's defaults were chosen.

Some are generated. The others are slices of the matching and repair tables, whose columns' types are model-labelled.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from sample_data.make_columns import generate
from sudowoodo.tables.read import read_table

Tables = dict[str, pd.DataFrame]
Known = tuple[Tables, pd.DataFrame]

# Each table's columns, with their type where that is not the header.
TYPES = {
    "dedupe/cora/records.csv": (
        "author=authors, title=paper, venue, year, pages, publisher, institution, month, address=place"
    ),
    "dedupe/febrl3/records.csv": (
        "given_name=first, surname=last, street_number=number, address_1=street, suburb=city, postcode, state, "
        "date_of_birth=date, soc_sec_id=ssn"
    ),
    "dedupe/historical-50k/records.csv": (
        "first_name=first, surname=last, dob=date, birth_place=city, postcode_fake=postcode, gender, occupation=job"
    ),
    "link/abt-buy/left.csv": "name=product, description, price",
    "link/abt-buy/right.csv": "name=product, description, price",
    "link/amazon-google/left.csv": "title=software, manufacturer=brand, price",
    "link/amazon-google/right.csv": "title=software, price",
    "link/dblp-acm/left.csv": "title=paper, authors, venue, year",
    "link/dblp-acm/right.csv": "title=paper, authors, venue, year",
    "link/imdb-dbpedia/left.csv": "title=film, writer=person, editor=person",
    "link/imdb-dbpedia/right.csv": "title=film, director name=person, year, genre",
    "link/walmart-amazon/left.csv": "title=product, modelno=model, price, shipweight=weight, brand, dimensions=size",
    "link/walmart-amazon/right.csv": "title=product, modelno=model, price, brand, dimensions=size",
    "repair/beers/clean.csv": "beer_name=beer, style, abv, brewery_name=brewery, city, state",
    "repair/hospital/clean.csv": (
        "name=hospital, address_1=street, city, state, zip=postcode, phone, owner, emergency_service=flag, "
        "condition, measure_code=measure code, measure_name=measure"
    ),
    "repair/rayyan/clean.csv": (
        "article_title=medical paper, article_language=language, journal_title=journal, journal_issn=issn, "
        "article_jvolumn=number, article_jcreated_at=date, article_pagination=pages, author_list=authors"
    ),
    "repair/tax/clean.csv": (
        "f_name=first, l_name=last, gender, phone, city, state, zip=postcode, has_child=flag, salary"
    ),
}
FEWEST_VALUES = 3
CONSTANT_SHARE = 0.2


def collections(data: Path) -> Iterator[tuple[str, Known]]:
    sources = {name: read_table(data / name) for name in TYPES}
    yield "generated, 5 rows, no headers", web_like(generate(450, (5, 6), (1, 3), seed=1))
    yield "generated, 45 rows, no headers", headless(generate(100, (30, 60), seed=4))
    yield "generated, the sample", generate(36)
    yield "generated, 7 tables", generate(7, seed=3)
    yield "sliced, 5 rows, no headers", web_like(sliced(sources, 450, 5, (1, 3), seed=1))
    yield "sliced, 60 rows", sliced(sources, 90, 60, (3, 8), seed=2)
    yield "sliced, each source once", sliced(sources, len(sources), 200, (11, 11), seed=3)
    yield "sliced, 8 types, no headers", headless(few_types(sliced(sources, 1200, 6, (1, 4), seed=6), 8))


def sliced(sources: Tables, count: int, rows: int, width: tuple[int, int], seed: int) -> Known:
    """Each table is a run of a source's rows, sorted by one of its columns, so that no two are drawn alike."""
    rng, tables, answers = np.random.default_rng(seed), {}, []
    for number in range(count):
        name = list(sources)[number % len(sources)]
        types = {entry.split("=")[0]: entry.split("=")[-1] for entry in TYPES[name].split(", ")}
        headers, run = rng.permutation(list(types)).tolist(), max(3 * rows, 60)
        start = rng.integers(len(sources[name]) - run)
        part = (
            sources[name].sort_values(headers[-1], kind="stable")[start : start + run].sample(frac=1, random_state=rng)
        )
        filled = {
            header: pd.Series([value for value in part[header] if value.strip() not in ("", "empty")][:rows], dtype=str)
            for header in headers[: rng.integers(width[0], width[1] + 1)]
        }
        if kept := {header: values for header, values in filled.items() if len(values) >= FEWEST_VALUES}:
            tables[f"t{number}"] = pd.DataFrame(kept).fillna("")
            answers += [(f"t{number}", header, types[header]) for header in kept]
    return tables, pd.DataFrame(answers, columns=["table", "column", "type"])


def headless(known: Known) -> Known:
    tables, answers = known
    numbered = {
        name: table.set_axis([f"c{n}" for n in range(table.shape[1])], axis=1) for name, table in tables.items()
    }
    return numbered, answers.assign(column="c" + answers.groupby("table").cumcount().astype(str))


def web_like(known: Known) -> Known:
    """As tables taken from one site each: no headers, and some columns that repeat one value."""
    rng, (tables, answers) = np.random.default_rng(0), headless(known)
    for table in tables.values():
        for header in table.columns[rng.random(table.shape[1]) < CONSTANT_SHARE]:
            table[header] = table[header].iloc[0]
    return tables, answers


def few_types(known: Known, count: int) -> Known:
    tables, answers = known
    answers = answers[answers.type.isin(answers.type.drop_duplicates().sample(count, random_state=0))]
    return {name: tables[name][list(part.column)] for name, part in answers.groupby("table", sort=False)}, answers
