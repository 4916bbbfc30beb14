"""Write the sample for column types: a zip of tables from one firm's shared drive, and each column's true type.

    python -m sample_data.make_columns

Needs Faker, which is among the development dependencies.
"""

import zipfile
from pathlib import Path

import pandas as pd
from faker import Faker

from sample_data.column_kinds import KINDS, THEMES

SAMPLE_TABLES = 36
LOCALES = ["en_US", "en_US", "en_GB", "de_DE", "fr_FR"]
BLANK_SHARES = [0, 0, 0, 0.1, 0.4]


def generate(
    count: int, rows: tuple[int, int] = (12, 40), width: tuple[int, int] = (4, 8), seed: int = 0
) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """`count` tables by file name, and the answers as `table, column, type`. `rows` and `width` are ranges."""
    fakers = {locale: Faker(locale) for locale in LOCALES}
    for offset, fake in enumerate(fakers.values()):
        fake.seed_instance(seed * len(fakers) + offset)
    random = fakers[LOCALES[0]].random
    tables, answers = {}, []
    for number in range(1, count + 1):
        theme, fake = random.choice(list(THEMES)), fakers[random.choice(LOCALES)]
        name, length, kinds = f"{theme}_{number}.csv", random.randint(*rows), THEMES[theme].split("|")
        columns: dict[str, list[str]] = {}
        for kind in sorted(random.sample(kinds, random.randint(*width)), key=kinds.index):
            header = random.choice([header for header in KINDS[kind].headers if header not in columns])
            spell, blanks = random.choice(KINDS[kind].spellings), random.choice(BLANK_SHARES)
            columns[header] = ["" if row and random.random() < blanks else str(spell(fake)) for row in range(length)]
            answers.append((name, header, kind))
        tables[name] = pd.DataFrame(columns)
    return tables, pd.DataFrame(answers, columns=["table", "column", "type"])


def write(tables: dict[str, pd.DataFrame], answers: pd.DataFrame, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "tables.zip", "w") as archive:
        for name, table in tables.items():
            # A bare ZipInfo has a fixed date, so the same seed gives the same bytes.
            archive.writestr(
                zipfile.ZipInfo(name), table.to_csv(index=False, lineterminator="\n"), zipfile.ZIP_DEFLATED
            )
    answers.to_csv(folder / "types.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    write(*generate(SAMPLE_TABLES), Path(__file__).parent / "columns")
