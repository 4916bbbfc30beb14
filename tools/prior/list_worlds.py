"""Worlds of short records whose relatives differ in one detail: units, payments, editions and places."""

import datetime as dt
from itertools import count
from random import Random
from typing import ClassVar

from tools.prior import attributes
from tools.prior.attributes import create_lexicon, create_notation
from tools.prior.words import draw_digits, draw_letters, draw_log_uniform, invent_word
from tools.prior.worlds import Entity, Layout, World


class Addresses(World):
    """Houses of one street, and units of one house."""

    RELATIVES = (0.3, 0.97)
    PROSE: ClassVar = {"kind", "unit_word"}
    EXACT: ClassVar = {"number", "unit"}
    changeable = ()

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.draw_address, self.towns = attributes.create_address(rng), create_lexicon(rng, 1, 300, (2, 3))
        self.unit_share, self.unit_words = rng.choice([0, rng.random(), 1]), create_lexicon(rng, 1, 3, (1, 2))
        self.write_unit, self.postcode_letters = create_notation(rng), rng.choice([0, 2])

    def draw_entity(self) -> Entity:
        rng, (number, street, kind), town = self.rng, self.draw_address(), self.towns.draw_word()
        has_units = rng.random() < self.unit_share
        return {
            "unit_word": [self.unit_words.draw_word()] * has_units,
            "unit": [self.write_unit(rng.randint(1, 12))] * has_units,
            "number": [number],
            "street": [street],
            "kind": [kind],
            "town": [town],
            "postcode": [
                town[: self.postcode_letters] + draw_digits(rng, 4 - self.postcode_letters),
                draw_letters(rng, self.postcode_letters),
            ],
        }

    def draw_relative(self, of: Entity) -> Entity:
        if of["unit"] and self.rng.random() < 0.8:
            return of | {"unit": [self.write_unit(self.rng.randint(1, 30))]}
        return of | {"number": [str(int(of["number"][0]) + self.rng.randint(1, 12))]}

    def draw_layout(self) -> Layout:
        unit, house = ["unit_word", "unit"], ["number", "street", "kind"]
        lines = self.rng.choice([[unit + house], [house + unit], [house, unit], [unit + house + ["town", "postcode"]]])
        return lines + self._sample_columns(["town"], ["postcode"])


class Events(World):
    """Payments, visits and readings. They recur with only the date or the amount changed, or are reversed."""

    RELATIVES = (0.2, 0.95)
    PROSE: ClassVar = {"party"}
    EXACT: ClassVar = {"date", "amount", "reference"}
    changeable = ("category", "reference")

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        creators = [attributes.create_business_name, attributes.create_date, attributes.create_amount]
        creators += [attributes.create_code, attributes.create_category]
        names = ("party", "date", "amount", "reference", "category")
        self.draws = {name: create(rng) for name, create in zip(names, creators, strict=True)}
        self.period, self.max_delay = rng.choice([1, 7, 30, 31, 365]), rng.choice([0, 0, 0, 3, 20])
        self.fixed_amount_share, self.last_dates = rng.choice([1, rng.random()]), dict[str, list[str]]()
        self.reversal_share = rng.choice([0, 0.1, 0.5])

    def draw_entity(self) -> Entity:
        return {name: draw() for name, draw in self.draws.items()}

    def draw_relative(self, of: Entity) -> Entity:
        if self.rng.random() < self.reversal_share:
            return self._inherit_attributes(of, party=1, category=1, date=0.7) | {
                "amount": [f"-{of['amount'][0]}".replace("--", "")]
            }
        party, days = " ".join(of["party"]), max(self.period, 2 * self.max_delay + 1) * self.rng.choice([1, 1, 1, 2, 5])
        date = self.last_dates[party] = _shift_date(self.last_dates.get(party, of["date"]), days)
        return self._inherit_attributes(of, party=1, category=1, amount=self.fixed_amount_share) | {"date": date}

    def observe_entity(self, entity: Entity) -> Entity:
        return entity | {"date": _shift_date(entity["date"], self.rng.randint(0, self.max_delay))}

    def draw_layout(self) -> Layout:
        party = self.rng.choice([["party"], ["party"], ["party", "reference"], ["category", "party", "reference"]])
        return [
            party,
            ["date"],
            ["amount"],
            *self._sample_columns(["reference"], ["category"])[: self.rng.randint(0, 2)],
        ]


class Names(World):
    """One short text: a person, a business, or a title with editions and sequels."""

    RELATIVES = (0, 0.6)
    PROSE: ClassVar = {"form", "qualifier"}
    EXACT: ClassVar = {"edition"}
    changeable = ("form",)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.draw_head, self.draw_tail = rng.choice(
            [
                *[(attributes.create_given_name(rng), attributes.create_surname(rng))] * 3,
                (attributes.create_surname(rng), attributes.create_surname(rng)),
                (attributes.create_business_name(rng), attributes.create_category(rng)),
                (attributes.create_phrase(rng), attributes.create_category(rng)),
            ]
        )
        self.forms, self.qualifiers = create_lexicon(rng, 1, 8, (1, 3)), create_lexicon(rng, 5, 500)
        self.shares = {name: rng.choice([0, 0, rng.random()]) for name in ("form", "qualifier", "edition")}
        self.write_edition = create_notation(rng)

    def draw_entity(self) -> Entity:
        optional = {
            "form": self.forms.draw_word(),
            "qualifier": f"({self.qualifiers.draw_word()})",
            "edition": self.write_edition(self.rng.randint(1, 20)),
        }
        present = {name: [text] * (self.rng.random() < self.shares[name]) for name, text in optional.items()}
        return {"head": self.draw_head()[:7], "tail": self.draw_tail(), **present}

    def draw_relative(self, of: Entity) -> Entity:
        if of["edition"] or self.rng.random() < 0.1 * self.shares["edition"]:
            return of | {"edition": [self.write_edition(self.rng.randint(2, 25))]}
        return of | self.change_attribute(self.rng.choice(["head", "tail"]))

    def draw_layout(self) -> Layout:
        return [["head", "tail", "edition", "form", "qualifier"]]


class Organisations(World):
    """Names that are written in many ways, beside columns that describe the row more than the organisation."""

    RELATIVES = (0, 0.4)
    PROSE: ClassVar = {"kind", "form", "unit", "place"}
    HEAVY_TAIL_SHARE = 0.7
    changeable = ("form",)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.draw_name, self.common = attributes.create_business_name(rng), create_lexicon(rng, 10, 200, (2, 4))
        self.forms, self.places = create_lexicon(rng, 2, 10, (1, 2)), create_lexicon(rng, 5, 300, (2, 3))
        self.topics, self.loyalty = create_lexicon(rng, 500, 30_000, (2, 3)), rng.uniform(0, 0.7)
        self.topic_count, self.variation = round(draw_log_uniform(rng, 2, 40)), rng.uniform(0.05, 0.7)

    def draw_entity(self) -> Entity:
        return {
            "name": self.draw_name(),
            "kind": self.common.draw_words(0, 2),
            "form": self.forms.draw_words(0, 1),
            "unit": [],
            "place": self.places.draw_words(1, 2),
            "topics": self.topics.draw_words(self.topic_count, 3 * self.topic_count),
            "classes": self.common.draw_words(2, 6),
        }

    def draw_relative(self, of: Entity) -> Entity:
        return self._inherit_attributes(of, kind=1, form=0.7, place=0.5, classes=0.5)

    def observe_entity(self, entity: Entity) -> Entity:
        rng, other = self.rng, self.draw_entity()
        varied = {name: other[name] for name in ("kind", "form", "place") if rng.random() < self.variation / 2}
        for name, length in {"topics": self.topic_count, "classes": 4}.items():
            pools = rng.choices([entity[name], other[name]], [self.loyalty, 1 - self.loyalty], k=rng.randint(1, length))
            varied[name] = [rng.choice(pool) for pool in pools]
        return entity | varied | {"unit": self.common.draw_words(1, 3) * (rng.random() < self.variation)}

    def draw_layout(self) -> Layout:
        if self.rng.random() < 0.35:
            return [["unit", "name", "kind", "form", "place"]]
        name = self.rng.choice([["name", "kind", "form"], ["name", "kind", "unit", "form"]])
        return [name, *self._sample_columns(["place"], ["topics"], ["classes"], minimum=1)]


class Places(World):
    """Named points whose coordinates differ between sources."""

    RELATIVES = (0, 0.6)
    PROSE: ClassVar = {"kind", "region"}
    EXACT: ClassVar = {"latitude", "longitude"}
    changeable = ("kind",)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.draw_name, self.draw_kind = attributes.create_business_name(rng), attributes.create_category(rng)
        self.extent, self.zero_share = draw_log_uniform(rng, 0.1, 40), rng.choice([0, 0, rng.uniform(0, 0.3)])
        self.error = self.extent * draw_log_uniform(rng, 1e-5, 2e-3)

    def draw_entity(self) -> Entity:
        point = {name: [f"{self.rng.uniform(0, self.extent) + 20:.6f}"] for name in ("latitude", "longitude")}
        region = invent_word(Random(int(float(point["latitude"][0]) / self.extent * 20)), 3)
        return {"name": self.draw_name(), "kind": self.draw_kind(), "region": [region], **point}

    def draw_relative(self, of: Entity) -> Entity:
        if self.rng.random() < 0.5:
            return self._inherit_attributes(of, name=1, kind=0.8)
        return self._move_point(self._inherit_attributes(of, latitude=1, longitude=1, region=1), 10 * self.error)

    def observe_entity(self, entity: Entity) -> Entity:
        if self.rng.random() < self.zero_share:
            return entity | {"latitude": ["0"], "longitude": ["0"]}
        return self._move_point(entity, self.error * self.rng.lognormvariate(0, 1) * (self.rng.random() < 0.8))

    def draw_layout(self) -> Layout:
        name = self.rng.choice([["name"], ["name", "kind"], ["name", "region"]])
        return [name, ["latitude"], ["longitude"], *self._sample_columns(["region"], ["kind"])[:1]]

    def _move_point(self, entity: Entity, deviation: float) -> Entity:
        moved = {name: self.rng.gauss(float(entity[name][0]), deviation) for name in ("latitude", "longitude")}
        return entity | {name: [f"{value:.5f}"] for name, value in moved.items()}


class References(World):
    """A list of things with several names each. An entry elsewhere uses any one of them."""

    RELATIVES = (0, 0.3)
    changeable = ()

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.draw_name, self.titles = attributes.create_business_name(rng), create_lexicon(rng, 3, 30)
        self.weights, self.layouts = [1, *(draw_log_uniform(rng, 0.02, 1) for _ in range(2))], count()

    def draw_entity(self) -> Entity:
        return self._add_aliases(self.draw_name())

    def draw_relative(self, of: Entity) -> Entity:
        return self._add_aliases([*of["name"], invent_word(self.rng, 2)])

    def observe_entity(self, entity: Entity) -> Entity:
        return entity | {"entry": entity[self.rng.choices(["name", "long", "code"], self.weights)[0]]}

    def draw_layout(self) -> Layout:
        return [["entry"]] if next(self.layouts) else [["name"], *self._sample_columns(["long"], ["code"], minimum=1)]

    def _add_aliases(self, name: list[str]) -> Entity:
        initials = "".join(text[0] for text in name)
        code = initials if len(name) > 2 else (initials + name[-1][1:])[:2] + draw_letters(self.rng, 1)
        return {"name": name, "long": self.titles.draw_words(0, 2) + name, "code": [code], "entry": name}


class RandomSchema(World):
    """Columns of random types. Each identifies the entity, is shared among relatives, or varies from row to row."""

    RELATIVES = (0, 0.7)
    PROSE: ClassVar = {"key"}

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        names = [f"attribute {index}" for index in range(round(draw_log_uniform(rng, 1, 11)))]
        creators = {name: rng.choice(attributes.DESCRIBING) for name in names}
        self.draws = {name: create(rng) for name, create in creators.items()}
        self.draws["key"] = rng.choice([*attributes.IDENTIFYING[1:], *[attributes.create_business_name] * 3])(rng)
        # A person's name is never incidental to a row.
        incidental = [
            name for name in names if creators[name] not in (attributes.create_given_name, attributes.create_surname)
        ]
        self.changeable = rng.sample(incidental, rng.randint(0, len(incidental)))
        volatile_share = rng.choice([0, 0.3, 0.9])
        self.volatility = {
            name: (name in incidental and rng.random() < volatile_share) * rng.choice([1, rng.uniform(0, 0.4)])
            for name in names
        }
        self.inheritance = {name: rng.choice([0, 1, 1, rng.random()]) for name in names}

    def draw_entity(self) -> Entity:
        return {name: draw() for name, draw in self.draws.items()}

    def draw_relative(self, of: Entity) -> Entity:
        return self._inherit_attributes(of, **self.inheritance)

    def observe_entity(self, entity: Entity) -> Entity:
        """A long value that varies keeps some of its words, as a list of co-authors does."""
        varied = [name for name, chance in self.volatility.items() if self.rng.random() < chance]
        return entity | {
            name: [text for text in entity[name][3:] if self.rng.random() < 0.2] + self.draws[name]() for name in varied
        }

    def draw_layout(self) -> Layout:
        return [["key"], *([name] for name in self.volatility)]


def _shift_date(date: list[str], days: int) -> list[str]:
    return [str(dt.date.fromisoformat(date[0]) + dt.timedelta(days))]
