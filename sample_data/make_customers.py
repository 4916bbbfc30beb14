"""Invent a customer list with duplicates, and its answers.

    python -m sample_data.make_customers [--rows 1000] [--seed 0] [--out sample_data/dedupe]

Duplicates have typos, nicknames, blanks, a new address or a new surname. Relatives share a surname, an address
and often a phone number, and some are twins or are named after a parent; they are not duplicates.
"""

import argparse
import datetime as dt
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import pandas as pd

from sample_data.inventing import invented_names, mistyped, numbered, skewed
from sudowoodo.tables.write import write_table

# Each name, then what its bearer is also called.
_NAMES = """
James/Jim/Jamie Mary/Molly Robert/Bob/Rob Elizabeth/Liz/Beth John/Jack Sarah/Sally Michael/Mike Jennifer/Jen/Jenny
William/Bill/Will Maria David/Dave Margaret/Peggy/Maggie Richard/Rick Susan/Sue Thomas/Tom Katherine/Kate/Kathy
Mohammed/Mo/Muhammad Patricia/Pat/Trish Daniel/Dan Rebecca/Becky Christopher/Chris Priya Anthony/Tony Emma
José/Jose/Pepe Victoria/Vicky Andrew/Andy Fatima Stephen/Steve Deborah/Debbie Wei Samantha/Sam Edward/Ted/Ed Olivia/Liv
Nicholas/Nick Zoë/Zoe Benjamin/Ben Alexandra/Alex Rajesh/Raj Hannah Samuel/Sam Chloé/Chloe Matthew/Matt Amara
Alexander/Alex/Sasha Yuki Joseph/Joe Isabel/Izzy Kwame Abigail/Abby Charles/Charlie Ingrid Timothy/Tim Leila
Björn/Bjorn Jacqueline/Jackie Gregory/Greg Sofia Omar Natalie/Nat Peter/Pete Grace Luis Agnieszka/Aga Frederick/Fred Mei
"""
CALLED = {name: others for name, *others in (entry.split("/") for entry in _NAMES.split())}
STREET_TYPES = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr", "Court": "Ct"}
DOMAINS = ["example.com", "example.org", "example.net", "mail.example", "post.example"]
ENTRIES_PER_PERSON = {1: 66, 2: 23, 3: 7, 4: 3, 6: 1}
PEOPLE_PER_HOME = {1: 65, 2: 25, 3: 7, 4: 3}
BLANK_SHARE = {"email": 0.3, "phone": 0.25, "birth_date": 0.25, "street": 0.05, "city": 0.03, "postcode": 0.1}
TYPO_SHARE = {"first_name": 0.08, "last_name": 0.12, "email": 0.06, "phone": 0.05, "street": 0.1, "city": 0.06}


@dataclass(frozen=True)
class Home:
    street: str
    street_type: str
    city: str
    postcode: str
    phone: str


@dataclass(frozen=True)
class Person:
    first_name: str
    last_name: str
    born: dt.date
    email: str
    phone: str
    home: Home


class Population:
    """Draws households. Its stock of names grows with the list, so that a long one is not all namesakes."""

    def __init__(self, rng: Random, rows: int) -> None:
        self.rng = rng
        self.first_names = [*CALLED, *invented_names(rng, rows // 400, "a,an,el,ia,o,ine")]
        self.surnames = invented_names(rng, 300 + rows // 8, "son,er,ley,ton,ez,ski,man,ini,ov,ford,berg,a,ett")
        self.streets = invented_names(rng, 150 + rows // 40, "wood,field, Hill, Park,view,gate,dale")
        self.cities = invented_names(rng, 20 + rows // 500, "ton,ville,bury,port,ham, Falls")
        self.districts = {city: rng.randrange(10, 990) for city in self.cities}

    def phone(self) -> str:
        return f"0{self.rng.randrange(200_000_000, 999_999_999)}"

    def email(self, first: str, last: str) -> str:
        forms = [f"{first}.{last}", f"{first[0]}{last}", f"{first}{self.rng.randrange(1000)}", f"{last}_{first[0]}"]
        return f"{self.rng.choice(forms)}@{skewed(self.rng, DOMAINS)}".lower()

    def home(self) -> Home:
        city = skewed(self.rng, self.cities)
        street = f"{self.rng.randint(1, 240)} {skewed(self.rng, self.streets).title()}"
        postcode = f"{self.districts[city]:03}{self.rng.randrange(30):02}"
        return Home(street, self.rng.choice(list(STREET_TYPES)), city.title(), postcode, self.phone())

    def household(self) -> list[Person]:
        rng, home, surname = self.rng, self.home(), skewed(self.rng, self.surnames)
        people: list[Person] = []
        for _ in range(_draw(rng, PEOPLE_PER_HOME)):
            first, born = skewed(rng, self.first_names), dt.date(1945, 1, 1) + dt.timedelta(rng.randrange(22_000))
            last = surname if rng.random() < 0.8 else skewed(rng, self.surnames)
            if people and rng.random() < 0.05:
                first = people[0].first_name
            elif people and first != people[-1].first_name and rng.random() < 0.05:
                born = people[-1].born
            phone = home.phone if rng.random() < 0.5 else self.phone()
            people.append(Person(first, last, born, self.email(first, last), phone, home))
        return people

    def later(self, person: Person) -> Person:
        """The same person some years on."""
        if self.rng.random() < 0.18:
            home = self.home()
            person = replace(person, home=home, phone=home.phone if person.phone == person.home.phone else person.phone)
        if self.rng.random() < 0.04:
            person = replace(person, last_name=skewed(self.rng, self.surnames))
        if self.rng.random() < 0.2:
            person = replace(person, email=self.email(person.first_name, person.last_name))
        return person


def customers(rows: int = 1000, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Exactly `rows` records, and the table of each one's true cluster."""
    rng = Random(seed)
    population = Population(rng, rows)
    entries: list[tuple[int, dict[str, str]]] = []
    while len(entries) < rows:
        for person in population.household():
            entity = len(entries)
            for _ in range(_draw(rng, ENTRIES_PER_PERSON)):
                entries.append((entity, _as_entered(rng, person)))
                person = population.later(person)
    records, truth = numbered(rng, entries[:rows], "C")
    return records, pd.DataFrame({"id": truth.id, "cluster": pd.factorize(truth.entity)[0] + 1})


def _as_entered(rng: Random, person: Person) -> dict[str, str]:
    home, phone, first = person.home, person.phone, person.first_name
    row = {
        "first_name": rng.choices([first, rng.choice(CALLED.get(first) or [first]), f"{first[0]}."], [72, 23, 5])[0],
        "last_name": person.last_name,
        "email": person.email,
        "phone": rng.choice(
            [phone, f"{phone[:3]} {phone[3:6]} {phone[6:]}", f"({phone[:3]}) {phone[3:6]}-{phone[6:]}"]
        ),
        "birth_date": person.born.strftime(rng.choices(["%Y-%m-%d", "%d %b %Y"], [9, 1])[0]),
        "street": f"{home.street} {home.street_type if rng.random() < 0.6 else STREET_TYPES[home.street_type]}",
        "city": home.city,
        "postcode": home.postcode,
    }
    row |= {column: mistyped(rng, row[column]) for column, share in TYPO_SHARE.items() if rng.random() < share}
    row |= {column: "" for column, share in BLANK_SHARE.items() if rng.random() < share}
    if rng.random() < 0.02:
        row["first_name"], row["last_name"] = row["last_name"], row["first_name"]
    return {column: text.upper() for column, text in row.items()} if rng.random() < 0.06 else row


def _draw(rng: Random, weights: dict[int, int]) -> int:
    return rng.choices(list(weights), list(weights.values()))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "dedupe")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name, table in zip(("records", "clusters"), customers(args.rows, args.seed), strict=True):
        write_table(table, args.out / f"{name}.csv")


if __name__ == "__main__":
    main()
