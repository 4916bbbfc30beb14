"""Kinds of table that need more than similarity, each with no labels unless it is about them."""

from itertools import product
from random import Random

import pandas as pd
import pytest
from faker import Faker

from sudowoodo import Matcher, dedupe, link


@pytest.fixture
def fake():
    generator = Faker()
    generator.seed_instance(7)
    return generator


def make_people(fake, count):
    return [
        [
            fake.unique.first_name(),
            fake.unique.last_name(),
            fake.date(),
            fake.street_address(),
            fake.city(),
            fake.numerify("4##-555-####"),
        ]
        for _ in range(count)
    ]


def add_typo(cells, rng, columns=(0, 1, 3, 4)):
    column = rng.choice(columns)
    index = rng.choice([index for index, letter in enumerate(cells[column]) if letter.islower()])
    typed = cells[column][:index] + rng.choice("aeiourstnl") + cells[column][index + 1 :]
    return [typed if position == column else cell for position, cell in enumerate(cells)]


def find_clusters(rows, labels=None):
    return dedupe(pd.DataFrame(rows).add_prefix("column "), labels).cluster.tolist()


def number_entities(entities):
    return (pd.factorize(pd.Series(entities))[0] + 1).tolist()


@pytest.mark.parametrize(("size", "other_count"), [(30, 25), (500, 200)])
def test_many_variants_of_one_entity_form_one_cluster(fake, size, other_count):
    (person, *others), rng = make_people(fake, 1 + other_count), Random(0)
    rows = [add_typo(person, rng) for _ in range(size)] + others
    assert find_clusters(rows) == number_entities([-1] * size + list(range(other_count)))


def test_twelve_identical_rows_on_each_side_give_144_links(fake):
    people = make_people(fake, 21)
    left, right = (pd.DataFrame([people[0]] * 12 + rest).add_prefix("column ") for rest in (people[1:11], people[11:]))
    assert len(link(left, right, relation="many-to-many")) == 144


def test_short_name_beside_long_unrelated_text_is_a_candidate(fake):
    names = [fake.unique.company() for _ in range(150)]
    left, right = (pd.DataFrame({"name": names, "note": [fake.text(400) for _ in names]}) for _ in range(2))
    links = link(left, right)
    assert (links.left_id == links.right_id).sum() >= 0.95 * len(names) and len(links) <= len(names)


def test_nearly_empty_rows_stay_apart(fake):
    people, rng = make_people(fake, 40), Random(1)
    fragments = [["Maria", "", "", "", "", ""], ["", "", "", "", "Marlow", ""]] * 3
    rows = people + [add_typo(person, rng) for person in people[:8]] + fragments
    assert find_clusters(rows) == number_entities([*range(40), *range(8), *range(40, 46)])


def test_no_on_one_pair_leaves_unrelated_clusters(fake):
    people, rng = make_people(fake, 12), Random(2)
    rows = people + [add_typo(person, rng) for person in people[:5]]
    labels = pd.DataFrame({"left_id": [1], "right_id": [13], "label": ["no"]})
    assert find_clusters(rows, labels) == number_entities([*range(12), 12, *range(1, 5)])


def test_one_shared_name_is_no_link(fake):
    given, family, rng = (
        [fake.unique.first_name() for _ in range(60)],
        [fake.unique.last_name() for _ in range(90)],
        Random(3),
    )
    left = [f"{first} {last}" for first, last in zip(given, family, strict=False)]
    right = [add_typo([name], rng, [0])[0] for name in left[:30]]
    right += [f"{first} {last}" for first, last in zip(given[30:], family[60:], strict=True)]
    links = link(pd.DataFrame({"name": left}), pd.DataFrame({"name": right}))
    assert links.left_id.tolist() == links.right_id.tolist() == [str(row) for row in range(1, 31)]


def test_numbered_units_are_different_records():
    assert find_clusters([[f"Unit {number}", "4 Mill Lane", "Leeds"] for number in range(1, 26)]) == list(range(1, 26))


def test_house_numbers_differ_and_abbreviations_do_not():
    kinds = {"Road": "Rd", "Street": "St", "Avenue": "Ave"}
    streets = list(zip(("Mill", "Station", "Orchard", "Castle", "Victoria", "Garden"), [*kinds] * 2, strict=True))
    houses = list(product(range(1, 40, 2), streets))
    rows = [[f"{number} {name} {kind}", "Leeds"] for number, (name, kind) in houses]
    rows += [[f"{number} {name} {kinds[kind]}", "Leeds"] for number, (name, kind) in houses[::7]]
    assert find_clusters(rows) == number_entities(houses + houses[::7])


def test_symbols_and_signs_distinguish_values():
    titles = [
        "Learning F",
        "Learning F#",
        "Learning F++",
        "Colour theory for painters",
        "Color theory for painters",
        "Beekeeping",
    ]
    assert find_clusters([[title] for title in titles]) == [1, 2, 3, 4, 4, 5]
    payments = pd.DataFrame({"payee": ["Acme"] * 3, "amount": ["-150", "150", "1.50"]})
    matcher = Matcher(payments)
    assert matcher.clusters().cluster.is_unique
    assert matcher.explain("1", "2").set_index("field").similarity["amount"] < 1


def test_shared_placeholders_are_no_evidence(fake):
    table = pd.DataFrame(
        [[*person[:2], "1900-01-01", "000-000-0000", "noemail@example.com"] for person in make_people(fake, 30)]
    )
    matcher = Matcher(table.set_axis(["first", "last", "born", "phone", "email"], axis=1))
    assert matcher.clusters().cluster.is_unique
    assert not matcher.explain("1", "2").set_index("field").evidence.reindex(["born", "phone", "email"]).any()


def test_street_in_two_towns_is_one_link_with_a_tie(fake):
    streets = [fake.unique.street_address() for _ in range(60)]
    right = pd.DataFrame({"street": streets + streets[:15]}).assign(
        town=lambda rows: [fake.unique.city() for _ in rows.street]
    )
    links = link(pd.DataFrame({"street": streets[:30]}), right)
    assert links.left_id.tolist() == [str(row) for row in range(1, 31)]
    assert links.tie.tolist() == [True] * 15 + [False] * 15


def test_ledger_lines_all_link_to_their_vendor(fake):
    vendors, rng = [fake.unique.company() for _ in range(40)], Random(4)
    ledger = pd.DataFrame(
        [[rng.choice(vendors), fake.date(), rng.randint(5, 900)] for _ in range(150)], columns=["payee", "day", "sum"]
    )
    links = link(ledger, pd.DataFrame({"vendor": vendors}))
    assert [vendors[int(row) - 1] for row in links.right_id] == ledger.payee.tolist()


def test_rows_with_only_the_same_email_address_match(fake):
    rows = [[*person, fake.unique.email()] for person in make_people(fake, 40)]
    rows += [[""] * 6 + ["k.obi@example.org"]] * 2
    assert find_clusters(rows) == number_entities([*range(41), 40])
