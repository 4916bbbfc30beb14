"""Invented people, businesses, products and works, with relatives that look alike and are not the same."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from random import Random
from typing import ClassVar

from tools.prior.attributes import create_given_names
from tools.prior.words import Lexicon, draw_digits, draw_letters, draw_log_uniform, invent_word, misspell_word

Entity = dict[str, list[str]]
Layout = list[list[str]]


class World(ABC):
    """Each world draws its own vocabulary sizes and habits, so that no two are alike."""

    changeable: Collection[str]
    """Attributes that two records of one entity may well disagree on."""
    PROSE: ClassVar[set[str]] = set()
    """Attributes that each source words in its own way."""
    RELATIVES: ClassVar[tuple[float, float]]
    """The range of the share of entities that descend from an earlier one."""
    HEAVY_TAIL_SHARE: ClassVar[float] = 0.12
    """Of its jobs, those in which a few entities have very many rows."""
    EXACT: ClassVar[set[str]] = {"code", "size"}
    """Attributes that are seldom mistyped."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    @abstractmethod
    def draw_entity(self) -> Entity: ...

    @abstractmethod
    def draw_relative(self, of: Entity) -> Entity: ...

    @abstractmethod
    def draw_layout(self) -> Layout:
        """The attributes in each column of a table."""

    def observe_entity(self, entity: Entity) -> Entity:
        """The entity at the time of one row."""
        return entity

    def change_attribute(self, attribute: str) -> Entity:
        """A new value for an attribute, and for those that change with it."""
        return {attribute: self.draw_entity()[attribute]}

    def _create_lexicon(self, minimum: int, maximum: int, syllables: tuple[int, int] = (1, 3)) -> Lexicon:
        return Lexicon(
            self.rng, round(draw_log_uniform(self.rng, minimum, maximum)), self.rng.uniform(0.6, 1.2), syllables
        )

    def _inherit_attributes(self, of: Entity, **chances: float) -> Entity:
        """A new entity that shares each named attribute with `of` at the given chance."""
        return self.draw_entity() | {name: of[name] for name, chance in chances.items() if self.rng.random() < chance}

    def _sample_columns(self, *columns: list[str], minimum: int = 0) -> Layout:
        return self.rng.sample(columns, self.rng.randint(minimum, len(columns)))


class People(World):
    RELATIVES = (0.0, 0.55)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.firsts, self.lasts = create_given_names(rng), self._create_lexicon(200, 30_000, (2, 2))
        self.streets, self.towns = self._create_lexicon(30, 10_000), self._create_lexicon(10, 3_000, (2, 3))
        self.street_kinds, self.jobs = self._create_lexicon(4, 15, (1, 1)), self._create_lexicon(20, 400, (2, 3))
        self.households = rng.random()
        self.changeable = ["street", "phone", "email", "job"]
        if rng.random() < 0.25:
            self.changeable += ["first", "last", "born", "year", "day", "account", "number", "town", "postcode"]
        self.moving_share = rng.choice([0, 0, rng.uniform(0, 0.6)])
        self.vague_dates, self.years = rng.choice([0, 0, rng.uniform(0, 0.6)]), rng.randint(30, 150)
        self.postcode_digits, self.postcode_letters = rng.randint(0, 3), rng.choice([0, 0, 2])

    def draw_entity(self) -> Entity:
        rng, first, last, town = self.rng, self.firsts.draw_word(), self.lasts.draw_word(), self.towns.draw_word()
        day = "01-01" if rng.random() < self.vague_dates else f"{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        of_town = Random(town)
        area = draw_letters(of_town, self.postcode_letters) + draw_digits(of_town, 4 - self.postcode_letters)
        born = f"{2005 - rng.randrange(self.years)}-{day}"
        return {
            **{name: [str(int(part))] for name, part in zip(("year", "month", "day"), born.split("-"), strict=True)},
            "first": [first],
            "last": [last],
            "gender": [Random(first).choice(["male", "female"])],
            "born": [born],
            "number": [str(round(draw_log_uniform(rng, 1, 900)))],
            "street": [self.streets.draw_word(), self.street_kinds.draw_word()],
            "town": [town],
            "postcode": [area + draw_digits(rng, self.postcode_digits) + draw_letters(rng, self.postcode_letters)],
            "region": [draw_letters(Random(of_town.randrange(8)), 3)],
            "phone": [f"{draw_digits(of_town, 3)}-{draw_digits(rng, 3)}-{draw_digits(rng, 4)}"],
            "email": self._draw_email(first, last),
            "job": [self.jobs.draw_word()],
            "account": [draw_digits(rng, 8)],
        }

    def draw_relative(self, of: Entity) -> Entity:
        if self.rng.random() < self.households:
            return self._inherit_attributes(of, last=0.75, number=1, street=1, town=1, postcode=1, region=1, phone=0.3)
        return self._inherit_attributes(of, street=0.6, town=1, postcode=0.6, region=1, last=0.3, first=0.1, job=0.3)

    def observe_entity(self, entity: Entity) -> Entity:
        if self.rng.random() >= self.moving_share:
            return entity
        moved = self.draw_entity()
        return entity | {name: moved[name] for name in ("street", "number", "postcode", "town", "region")}

    def change_attribute(self, attribute: str) -> Entity:
        if attribute != "street":
            return super().change_attribute(attribute)
        moved, address = self.draw_entity(), ("street", "number", "postcode", "town", "region")
        return {name: moved[name] for name in address[: self.rng.choice([1, 2, 5, 5])]}

    def draw_layout(self) -> Layout:
        name = self.rng.choice([[["first"], ["last"]]] * 2 + [[["first", "last"]]])
        street = self.rng.choice([[], [["number", "street"]], [["number", "street"]], [["number"], ["street"]]])
        others = (["gender"], ["born"], ["town"], ["postcode"], ["region"], ["phone"], ["email"], ["job"], ["account"])
        if self.rng.random() < 0.25:
            return name + self.rng.choice([[["year"], ["month"], ["day"]], [["born"]]]) + self._sample_columns(["town"])
        return name + street + self._sample_columns(*others, minimum=1)

    def _draw_email(self, first: str, last: str) -> list[str]:
        rng = self.rng
        return [
            f"{rng.choice([first, first[0]])}.{last}{draw_digits(rng, rng.randint(0, 2))}@{self.jobs.draw_word()}.com"
        ]


class Customers(People):
    """Whole households on one list. People move and marry, but keep their given name and date of birth."""

    RELATIVES = (0.03, 0.7)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.changeable = ["street", "phone", "email", "job", *["last"] * rng.randint(0, 1)]
        self.twin_share = rng.choice([0.02, 0.02, rng.uniform(0, 0.6)])
        self.vague_dates, self.shared_phones, self.shared_emails = (
            0,
            min(1, rng.uniform(0.2, 1.5)),
            rng.uniform(0, 0.15),
        )

    def draw_relative(self, of: Entity) -> Entity:
        home = dict.fromkeys(("number", "street", "town", "postcode", "region"), 1)
        person = self._inherit_attributes(
            of, **home, last=0.9, phone=self.shared_phones, first=0.03, born=self.twin_share
        )
        shares_email = self.rng.random() < self.shared_emails
        return person | {"email": of["email"] if shares_email else self._draw_email(*person["first"], *person["last"])}

    def draw_layout(self) -> Layout:
        name = self.rng.choice([[["first"], ["last"]]] * 2 + [[["first", "last"]]])
        optional = (
            ["born"],
            ["town"],
            ["postcode"],
            ["phone"],
            ["email"],
            ["account"],
            self.rng.choice([["gender"], ["region"]]),
        )
        others = self._sample_columns(*optional, minimum=2)
        if self.rng.random() < 0.4:  # Then only the given name tells housemates apart.
            others = [column for column in others if column[0] not in ("born", "email", "account")]
        return [*name, ["number", "street"], *others]


class Businesses(People):
    PROSE: ClassVar = {"name", "street"}

    def observe_entity(self, entity: Entity) -> Entity:
        """A business at another address is a branch."""
        return entity

    def draw_entity(self) -> Entity:
        return super().draw_entity() | {"name": self.lasts.draw_words(1, 2) + self.jobs.draw_words(0, 2)}

    def draw_relative(self, of: Entity) -> Entity:
        if self.rng.random() < 0.5:
            return self._inherit_attributes(of, name=1, job=1, town=0.3)
        return self._inherit_attributes(of, number=0.6, street=1, town=1, postcode=1, region=1, phone=0.15)

    def draw_layout(self) -> Layout:
        address = self.rng.choice([[["number", "street"], ["town"]], [["number", "street", "town", "postcode"]]])
        return [["name"], *address, *self._sample_columns(["phone"], ["job"], ["region"])]


class Products(World):
    changeable = ("department", "weight", "blurb")
    PROSE: ClassVar = {"brand", "line", "kind", "traits", "size", "colour", "blurb"}
    RELATIVES = (0.3, 0.97)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.brands, self.lines = self._create_lexicon(30, 1_500, (2, 3)), self._create_lexicon(300, 10_000)
        self.common, self.colours = self._create_lexicon(500, 5_000), self._create_lexicon(8, 30, (1, 2))
        self.kinds = [
            (self.common.draw_words(1, 3), self._create_lexicon(20, 200)) for _ in range(rng.randint(10, 300))
        ]
        self.most_traits, self.variants = rng.randint(0, 7), rng.uniform(0.2, 0.85)

    def draw_entity(self) -> Entity:
        rng, (kind, jargon) = self.rng, self.rng.choice(self.kinds)
        code = draw_letters(rng, rng.randint(0, 4)) + rng.choice(["", "-"]) + draw_digits(rng, rng.randint(3, 5))
        blurb = (
            jargon.draw_words(3, 20)
            + self.common.draw_words(3, 20)
            + [self._draw_size() for _ in range(rng.randint(0, 4))]
        )
        return {
            "brand": [self.brands.draw_word()],
            "line": self.lines.draw_words(0, 3),
            "kind": kind,
            "traits": jargon.draw_words(0, self.most_traits),
            "size": [self._draw_size() for _ in range(rng.randint(0, 2))],
            "colour": self.colours.draw_words(0, 1),
            "code": [code + draw_letters(rng, rng.randint(0, 3))],
            "price": [f"{draw_log_uniform(rng, 5, 900):.0f}.99"],
            "weight": [f"{draw_log_uniform(rng, 0.1, 40):.1f}"],
            "department": [invent_word(Random(kind[-1]), 3)],
            "blurb": rng.sample(blurb, len(blurb)),
        }

    def draw_relative(self, of: Entity) -> Entity:
        rng = self.rng
        if rng.random() > self.variants:
            shared = self._inherit_attributes(
                of, brand=0.8, kind=1, department=1, line=0.3, traits=0.4, blurb=0.3, size=0.3
            )
            return shared | {"code": [of["code"][0][:2] + shared["code"][0][2:]]}
        changes = rng.choice(
            [
                {"colour": [self.colours.draw_word()]},
                {"traits": [*of["traits"][1:], self.common.draw_word()]},
                {"size": [*of["size"][:-1], self._draw_size()], "price": self.draw_entity()["price"]},
                {
                    "line": [*of["line"][: rng.randint(1, 3)], self.common.draw_word()],
                    "price": self.draw_entity()["price"],
                },
            ]
        )
        return (
            of
            | changes
            | {"code": [misspell_word(rng, misspell_word(rng, of["code"][0]) + draw_letters(rng, rng.randint(0, 2)))]}
        )

    def draw_layout(self) -> Layout:
        title = ["brand", "line", "kind", "traits", "size", "colour"] + ["code"] * (self.rng.random() < 0.8)
        others = (["brand"], ["code"], ["price"], ["weight"], ["department"], [*title, "blurb"])
        return [title, *self._sample_columns(*others)]

    def _draw_size(self) -> str:
        return f"{draw_log_uniform(self.rng, 1, 600):.0f}{self.rng.choice(['', '', 'gb', 'mm', 'w', '.0'])}"


class Works(World):
    """Papers, books, films and songs."""

    changeable = ("venue", "pages", "genre", "publisher", "year")
    PROSE: ClassVar = {"title", "authors", "venue", "publisher"}
    RELATIVES = (0, 0.6)

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.words, self.genres = self._create_lexicon(2_000, 20_000), self._create_lexicon(5, 40)
        self.firsts, self.lasts = self._create_lexicon(300, 3_000, (1, 2)), self._create_lexicon(2_000, 30_000, (2, 3))
        self.venues = [self.words.draw_words(1, 6) for _ in range(round(draw_log_uniform(rng, 4, 1_000)))]
        self.single_credit_share = rng.choice([0, 0, 0.5, 1])
        self.longest_title, self.most_authors, self.years = rng.randint(3, 13), rng.randint(1, 5), rng.randint(8, 70)

    def draw_entity(self) -> Entity:
        rng, page = self.rng, self.rng.randint(1, 600)
        return {
            "title": self.words.draw_words(max(1, self.longest_title // 3), self.longest_title),
            "authors": [
                n
                for _ in range(rng.randint(1, self.most_authors))
                for n in (self.firsts.draw_word(), self.lasts.draw_word())
            ],
            "venue": rng.choice(self.venues),
            "year": [str(2020 - rng.randrange(self.years))],
            "pages": [f"{page}-{page + rng.randint(1, 30)}"],
            "genre": [self.genres.draw_word()],
            "publisher": rng.choice(self.venues[:30])[::-1],
        }

    def draw_relative(self, of: Entity) -> Entity:
        rng, draw = self.rng, self.rng.random()
        if draw < 0.1:  # A later version, or a column that recurs.
            return self._inherit_attributes(of, title=1, authors=0.6, venue=0.3, genre=1)
        colleague = self._inherit_attributes(of, authors=0.6, venue=0.5, year=0.4, genre=0.8, publisher=0.5)
        if draw < 0.5:  # A sequel, or more on the same subject.
            kept = rng.uniform(0.2, 0.9)
            colleague["title"] = [w for w in of["title"] if rng.random() < kept] + self.words.draw_words(1, 3)
        return colleague | {"authors": of["authors"][:2] + colleague["authors"][2:]}

    def observe_entity(self, entity: Entity) -> Entity:
        """Some sources name only one of the people involved."""
        if self.rng.random() >= self.single_credit_share:
            return entity
        start = 2 * self.rng.randrange(len(entity["authors"]) // 2)
        return entity | {"authors": entity["authors"][start : start + 2]}

    def draw_layout(self) -> Layout:
        others = self._sample_columns(["venue"], ["year"], ["year"], ["pages"], ["genre"], ["publisher"])
        return [["title"], *[["authors"]] * (self.rng.random() < 0.85), *map(list, dict.fromkeys(map(tuple, others)))]
