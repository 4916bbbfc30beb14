"""Write made-up pairs of dirty.csv and clean.csv, with kinds of noise that the public tables lack.

python benchmarks/dirty_tables.py FOLDER [--rows 200000] [--only staff]

A larger table has more distinct values too: places, teams and makers grow with the rows, and names and words with
their square root.
"""

import argparse
import random
import string
from collections.abc import Callable
from datetime import date, timedelta
from math import ceil, isqrt
from pathlib import Path

import pandas as pd

Noise = Callable[[str], str]
Tables = tuple[pd.DataFrame, pd.DataFrame]
rng = random.Random(0)


def word(syllables: int = 3) -> str:
    parts = (
        ["b", "br", "c", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v", "w"],
        "aeiou",
        ["", "", "n", "r", "l", "s"],
    )
    return "".join(rng.choice(choices) for _ in range(rng.randint(2, syllables)) for choices in parts)


def skewed(values: list, count: int) -> list:
    """A draw with a long tail, so that many right values are rare."""
    return rng.choices(values, [1 / rank for rank in range(2, len(values) + 2)], k=count)


def typo(value: str) -> str:
    place = rng.randrange(len(value))
    key = rng.choice(string.digits if value[place].isdigit() else string.ascii_lowercase)
    head, tail = value[:place], value[place:]
    return rng.choice([head + key + tail[1:], head + key + tail, head + tail[1:], head + tail[:2][::-1] + tail[2:]])


def scanned(value: str) -> str:
    letter, look_alike = rng.choice(["o0", "l1", "s5", "ec", "b6"])
    return value.replace(letter, look_alike, 1)


def spoil(clean: pd.DataFrame, plan: list[tuple[str, float, Noise | None]]) -> Tables:
    """Apply each noise to a share of its column. `None` swaps in another row's value."""
    dirty = clean.copy()
    for column, share, noise in plan:
        values = clean[column].tolist()
        rows = [row for row in rng.sample(range(len(clean)), round(share * len(clean))) if values[row]]
        dirty.loc[rows, column] = [noise(values[row]) if noise else rng.choice(values) for row in rows]
    return dirty, clean


def departures(scale: int) -> Tables:
    """Sites report each flight. Most copy one of three feeds, of which the largest is the worst."""

    def clock(minutes: int) -> str:
        return f"{minutes // 60 % 12 or 12}:{minutes % 60:02} {'a' if minutes % 1440 < 720 else 'p'}.m."

    errors = {"planned_out": 0.3, "actual_out": 1.0, "planned_in": 0.4, "actual_in": 0.9}
    feeds = [0.65] * 12 + [0.35] * 7 + [0.15] * 4
    sites = [(word(), feed) for feed in feeds] + [(word(), None) for _ in range(8)]
    styles = [str, "12/02/2011 {}".format, "{} (Estimated)".format, "Fri {} Dec 2".format, lambda v: v[:-5] + v[-4]]
    habits = {
        site: (rng.choices(styles, [12, 1, 1, 1, 1])[0], rng.sample(list(errors), rng.choice([0, 0, 0, 2])))
        for site, _ in sites
    }
    dirty, clean = [], []
    for number in range(100 * scale):
        airline = rng.choices(["north", "coast", "union"], [6, 3, 1])[0]
        start, length = rng.randrange(300, 1200, 5), rng.randrange(60, 300, 5)
        truth = dict(
            zip(
                errors,
                (start, start + rng.randint(0, 30), start + length, start + length + rng.randint(-20, 30)),
                strict=True,
            )
        )
        told = {
            (feed, column): truth[column] + (rng.random() < feed * errors[column]) * rng.randint(1, 20)
            for feed in sorted(set(feeds))
            for column in errors
        }
        for site, feed in [(airline, 0), *rng.sample(sites, 23)]:
            style, unreported = habits.get(site, (str, []))
            head = {"site": site, "flight": f"{airline[:2].upper()}-{1000 + 7 * number}"}
            clean.append(head | {column: clock(minutes) for column, minutes in truth.items()})
            dirty.append(dict(head))
            for column, minutes in truth.items():
                slip = rng.random() < errors[column] * (0.5 if feed is None else 0.08 if feed else 0.02)
                said = told.get((feed, column), minutes) + slip * rng.randint(-15, 15)
                dirty[-1][column] = "" if column in unreported else style(clock(said))
    return pd.DataFrame(dirty), pd.DataFrame(clean)


def staff(scale: int) -> Tables:
    """Keyboard slips, blanks, swaps and mixed formats."""
    count = 2000 * scale
    regions = [word().title() for _ in range(12)]
    offices = [(word().title(), rng.choice(regions), str(rng.randrange(10000, 99999))) for _ in range(90 * scale)]
    teams = [(f"{word().title()} {word().title()}", f"{word(2).title()} {word().title()}") for _ in range(40 * scale)]
    sizes = (2, 400 * isqrt(scale)), (3, 3000 * isqrt(scale))
    names = zip(*(skewed([word(n).title() for _ in range(size)], count) for n, size in sizes), strict=True)
    rows = [
        (
            f"E{row:06}",
            f"{first} {last}",
            *office,
            *team,
            str(date(2005, 1, 1) + timedelta(rng.randrange(7000))),
            f"{rng.randrange(200, 999)}-{rng.randrange(200, 999)}-{rng.randrange(10000):04}",
            str(rng.randrange(28000, 140000, 50)),
            rng.choices(["Full time", "Part time", "Contract", "Seconded"], [70, 20, 9.8, 0.2])[0],
        )
        for row, ((first, last), office, team) in enumerate(
            zip(names, skewed(offices, count), skewed(teams, count), strict=True)
        )
    ]
    columns = ["id", "name", "city", "region", "postcode", "team", "manager", "hired", "phone", "salary", "terms"]
    return spoil(
        pd.DataFrame(rows, columns=columns),
        [
            *((column, 0.04, typo) for column in ("city", "team", "manager", "terms", "postcode")),
            ("name", 0.05, str.upper),
            ("region", 0.05, None),
            ("region", 0.05, lambda _: ""),
            ("manager", 0.04, lambda _: "unknown"),
            ("hired", 0.12, lambda value: date.fromisoformat(value).strftime("%m/%d/%Y")),
            ("phone", 0.1, lambda value: "({}) {} {}".format(*value.split("-"))),
            ("salary", 0.1, lambda value: f"${int(value):,}"),
        ],
    )


def catalogue(scale: int) -> Tables:
    """Units, scanning errors inside long text, abbreviations and names back to front."""
    count = 1500 * scale
    words = [word() for _ in range(1500 * isqrt(scale))]
    makers = [
        (f"{word().title()} Limited", word().title(), f"{word(2).title()} {word().title()}") for _ in range(60 * scale)
    ]
    rows = [
        (
            " ".join(skewed(words, 9)),
            *maker,
            str(rng.randrange(50, 5000, 10)),
            f"{rng.uniform(1, 300):.2f}",
            f"{rng.randrange(65, 200)} min",
            rng.choice(["yes", "no"]),
        )
        for maker in skewed(makers, count)
    ]
    return spoil(
        pd.DataFrame(rows, columns=["text", "maker", "country", "contact", "grams", "price", "battery", "stocked"]),
        [
            ("text", 0.1, scanned),
            ("country", 0.05, scanned),
            ("maker", 0.15, lambda value: value.replace("Limited", "Ltd.")),
            ("contact", 0.15, lambda value: ", ".join(value.split()[::-1])),
            ("grams", 0.15, lambda value: f"{int(value) / 1000} kg"),
            ("price", 0.15, lambda value: value.replace(".", ",") + " €"),
            ("battery", 0.2, lambda value: "{} hr. {} min.".format(*divmod(int(value[:-4]), 60))),
            ("stocked", 0.15, lambda value: value[0].upper()),
        ],
    )


def contacts(scale: int) -> Tables:
    """Each person was entered two to five times, and no column is a clean key."""
    towns = [word().title() for _ in range(80 * isqrt(scale))]
    firsts = [word(2).title() for _ in range(200 * isqrt(scale))]
    people = [
        (
            rng.choice(firsts),
            word().title(),
            f"{rng.randrange(1, 200)} {word().title()} Road",
            rng.choice(towns),
            str(date(1950, 1, 1) + timedelta(rng.randrange(18000))),
            f"07{rng.randrange(10**9):09}",
        )
        for _ in range(500 * scale)
    ]
    rows = [person for person in people for _ in range(rng.randint(2, 5))]
    rng.shuffle(rows)
    clean = pd.DataFrame(rows, columns=["first", "last", "street", "town", "born", "mobile"])
    return spoil(clean, [(c, share, noise) for c in clean for share, noise in ((0.06, typo), (0.04, lambda _: ""))])


def survey(scale: int) -> Tables:
    """Loose dependencies, whose exceptions are right, and answers left blank on purpose. Only typos are errors."""
    jobs = [(word().title(), word().title(), word().title()) for _ in range(25 * isqrt(scale))]
    rows = [
        (
            job,
            rng.choice(jobs)[1] if rng.random() < 0.15 else sector,
            rng.choice(jobs)[2] if rng.random() < 0.3 else school,
            str(rng.randint(18, 80)),
            rng.choices(["no", "yes"], [98, 2])[0],
            f"Grade {rng.choices('ABCDE', [50, 30, 19, 0.8, 0.2])[0]}",
            "" if rng.random() < 0.35 else sector + " Union",
            f"{rng.gauss(170, 10):.1f}",
        )
        for job, sector, school in skewed(jobs, 3000 * scale)
    ]
    clean = pd.DataFrame(rows, columns=["job", "sector", "school", "age", "claimed", "grade", "union", "height"])
    return spoil(clean, [(column, 0.03, typo) for column in ("job", "sector", "school")])


def residents(scale: int) -> Tables:
    """A wide register, with a postcode for every five rows, so that most groups are small and most values rare."""
    count = 2000 * scale
    states = [(word(2).title(), f"{rng.uniform(0, 9):.2f}", str(rng.randrange(0, 4000, 50))) for _ in range(50)]
    areas = [(str(code), *rng.choice(states)) for code in rng.sample(range(200, 999), 150)]
    towns = [(word().title(), *rng.choice(areas)) for _ in range(count // 12)]
    places = [(f"{code:05}", *rng.choice(towns)) for code in rng.sample(range(10**5), min(count // 5, 10**5))]
    firsts = [(word(2).title(), rng.choice("FM")) for _ in range(500 * isqrt(scale))]
    lasts, streets = ([word().title() for _ in range(size * isqrt(scale))] for size in (3000, 500))
    rows = [
        (
            *first,
            last,
            f"{rng.randrange(1, 300)} {street} {rng.choice(['Road', 'Street', 'Lane'])}",
            *rng.choice(places),
            f"{rng.randrange(200, 999)}-{rng.randrange(10000):04}",
            rng.choice(["Married", "Single"]),
            rng.choice("YN"),
            str(rng.randrange(5000, 150000, 100)),
            str(date(1940, 1, 1) + timedelta(rng.randrange(24000))),
        )
        for first, last, street in zip(*(skewed(values, count) for values in (firsts, lasts, streets)), strict=True)
    ]
    columns = "first gender last street postcode town area state rate allowance phone status children salary born"
    return spoil(
        pd.DataFrame(rows, columns=columns.split()),
        [
            *((column, 0.02, typo) for column in ("town", "state", "status")),
            *((column, 0.01, None) for column in ("state", "rate", "gender")),
            ("allowance", 0.02, lambda _: ""),
            ("street", 0.15, lambda value: value.replace("Street", "St.")),
            ("salary", 0.15, lambda value: f"{value}.0"),
            ("born", 0.1, lambda value: date.fromisoformat(value).strftime("%d.%m.%Y")),
        ],
    )


def wide(scale: int) -> Tables:
    """Three of the others side by side: 25 columns, which at 200,000 rows is the most that repair takes."""
    parts = residents(scale), catalogue(2 * scale), survey(scale)
    dirty, clean = (pd.concat(tables, axis=1, join="inner").iloc[:, :25] for tables in zip(*parts, strict=True))
    return dirty, clean


# Each with the least number of rows that it makes for each step of its scale.
MAKERS = {departures: 2400, staff: 2000, catalogue: 1500, contacts: 1700, survey: 3000, residents: 2000, wide: 2000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, help="of each table (default: 1,500 to 3,000)")
    parser.add_argument("--only", nargs="+", choices=[make.__name__ for make in MAKERS])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for make, rows in MAKERS.items():
        if args.only and make.__name__ not in args.only:
            continue
        rng.seed(args.seed)
        folder = args.folder / make.__name__
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in zip(("dirty", "clean"), make(ceil((args.rows or 1) / rows)), strict=True):
            table[: args.rows].to_csv(folder / f"{name}.csv", index=False)


if __name__ == "__main__":
    main()
