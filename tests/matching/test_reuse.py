import copy

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from sample_data.make_customers import customers
from sudowoodo import InputError, Matcher, Rule, read_table
from sudowoodo.bundled import SAMPLES
from sudowoodo.matching.census import Census

PAIR = ["left_id", "right_id"]
PEOPLE, TRUTH = customers(900, seed=3)
OLD, NEW = PEOPLE[:800], PEOPLE[800:]
LEFT, RIGHT, LINKS = (read_table(SAMPLES / f"link/{name}.csv") for name in ("left", "right", "matches"))


def same(pairs, truth=TRUTH):
    clusters = truth.set_index("id").cluster
    return clusters[pairs.left_id].to_numpy() == clusters[pairs.right_id].to_numpy()


def pairs_in(matches):
    return set(zip(matches.left_id, matches.right_id, strict=True))


def f1(found, truth):
    return 2 * len(found & truth) / (len(found) + len(truth))


def true_pairs(truth):
    both = truth.merge(truth, on="cluster")
    return {pair for pair in zip(both.id_x, both.id_y, strict=True) if pair[0] < pair[1]}


@pytest.fixture(scope="module")
def taught():
    matcher = Matcher(OLD, id_column="id")
    for _ in range(8):
        matcher.teach(matcher.questions(10).assign(label=same))
    return matcher


@pytest.fixture(scope="module")
def linked():
    return Matcher(LEFT[:540], RIGHT[:540], id_column="id").prepare()


def test_added_rows_are_matched_about_as_well_as_if_they_had_been_there(taught):
    def of_new(pairs):
        return {pair for pair in pairs if pair[1] in set(NEW.id)}

    whole = Matcher(PEOPLE, id_column="id").teach(taught.labels)
    added, at_once = (f1(of_new(pairs_in(m.matches())), of_new(true_pairs(TRUTH))) for m in (taught.add(NEW), whole))
    assert added > max(0.88, at_once - 0.05)


def test_adding_rows_leaves_the_labels_and_the_old_pairs_as_they_were(taught):
    before, grown = taught.candidates(), taught.add(NEW[:50]).add(NEW[50:])
    after = before[PAIR].merge(grown.candidates(), how="left")
    assert after.probability.to_numpy() == pytest.approx(before.probability.to_numpy(), abs=1e-5)
    assert grown.labels.equals(taught.labels) and len(taught.left) == len(OLD)


def test_rows_are_added_to_either_of_two_tables(linked):
    labelled = copy.copy(linked).teach(linked.questions(3).assign(label=0))
    grown = labelled.add(LEFT[540:], RIGHT[540:570]).add(right=RIGHT[570:])
    assert grown.labels.equals(labelled.labels)
    at_once = f1(pairs_in(Matcher(LEFT, RIGHT, id_column="id").teach(grown.labels).matches()), pairs_in(LINKS))
    assert f1(pairs_in(grown.matches()), pairs_in(LINKS)) > at_once - 0.02


def test_a_corrected_row_is_no_rival_to_its_old_self(linked):
    before = linked.matches().query("probability > 0.9")
    corrected = LEFT[LEFT.id.isin(before.left_id[:30])].copy()
    corrected[LEFT.columns[1]] += " new"
    grown = linked.add(corrected)
    assert len(grown.left) == 540 and grown.describe(corrected.id).iloc[:, 0].str.endswith(" new").all()
    assert len(pairs_in(before[:30]) & pairs_in(grown.matches())) >= 29


def test_a_row_that_becomes_another_record_changes_cluster_and_its_twin_stays(taught):
    def cluster(matcher, id):
        return matcher.clusters().set_index("id").cluster[id]

    first, partner = taught.matches().query("probability > 0.9").iloc[0][PAIR]
    stranger = OLD[taught.clusters().cluster != cluster(taught, first)].tail(1)
    with_twin = taught.add(OLD[OLD.id == first].assign(id="twin"))
    assert cluster(with_twin, "twin") == cluster(with_twin, first)
    changed = with_twin.add(stranger.assign(id=first))
    assert cluster(changed, first) == cluster(changed, stranger.id.item()) != cluster(changed, partner)
    assert cluster(changed, "twin") == cluster(changed, partner)


def test_a_saved_matcher_grows_and_looks_up_as_the_one_in_memory(taught, tmp_path):
    grown, record = taught.add(NEW[:50]), NEW.iloc[70].to_dict()
    grown.save(tmp_path)
    loaded = Matcher(PEOPLE[:850], id_column="id").load(tmp_path).teach(grown.labels)
    pd.testing.assert_frame_equal(loaded.lookup(record), grown.lookup(record))
    pd.testing.assert_frame_equal(loaded.add(NEW[50:]).candidates(), grown.add(NEW[50:]).candidates())


def test_a_lookup_finds_the_rows_of_the_same_person(taught):
    found = {
        (id, record["id"])
        for record in NEW.to_dict("records")
        for id in taught.lookup(record).query("probability > 0.5").id
    }
    truth = {pair for pair in true_pairs(TRUTH) if pair[0] in set(OLD.id) and pair[1] in set(NEW.id)}
    assert f1(found, truth) > 0.88
    assert taught.lookup(OLD.iloc[5].to_dict()).iloc[0].tolist() == [OLD.id[5], 1]


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_lookup_of_a_linked_row_finds_its_partner_in_the_other_table(linked, side):
    table, other = (LEFT, "right") if side == "left" else (RIGHT, "left")
    links = linked.matches().query("probability > 0.8")[:30]
    records = table.set_index("id").loc[links[f"{side}_id"]].to_dict("records")
    best = pd.concat([linked.lookup(record, side)[:1] for record in records])
    assert ((best.id.to_numpy() == links[f"{other}_id"].to_numpy()) & (best.probability > 0.5)).sum() >= 29


def test_a_lookup_takes_part_of_a_record_and_names_a_wrong_column(taught):
    assert taught.lookup({}).empty
    assert taught.lookup({"LAST_NAME": "Qzxv", "city": None}).probability.max() < 0.5
    with pytest.raises(InputError, match="no column 'surname'"):
        taught.lookup({"surname": "Abara"})


def test_what_labels_taught_applies_to_another_file(taught):
    others, truth = customers(700, seed=4)
    applied = taught.apply(others[others.columns[::-1]].rename(columns=str.upper))
    untaught = f1(pairs_in(Matcher(others, id_column="id").matches()), true_pairs(truth))
    assert applied.labels.empty and f1(pairs_in(applied.matches()), true_pairs(truth)) > max(0.9, untaught)


def test_later_dates_are_read_as_their_own_file_or_else_the_first_one_shows():
    first = pd.DataFrame({"name": ["Ada Quillon", "Ruben Abara"], "born": ["03/02/1990", "25/12/1985"]})
    for born in (["03/02/1990", ""], ["02/03/1990", "12/31/1970"]):
        grown = Matcher(first).add(pd.DataFrame({"name": ["Ada Quilon", "Mei Okafor"], "born": born}))
        assert grown.explain("1", "3").set_index("field").similarity["born"] == 1


def test_a_table_with_no_candidates_can_grow():
    grown = Matcher(OLD[:1], id_column="id").add(pd.concat([OLD[1:40], OLD[:1].assign(id="again")]))
    assert (OLD.id[0], "again") in pairs_in(grown.matches())


def test_rows_that_do_not_fit_are_refused(taught):
    with pytest.raises(InputError, match="the new table has no column 'email'"):
        taught.add(NEW.drop(columns="email"))
    with pytest.raises(InputError, match="no right table"):
        taught.add(right=NEW)


def test_a_census_taken_in_parts_equals_one_taken_at_once():
    rng, census, expected = np.random.default_rng(0), Census(), np.zeros(50)
    for _ in range(5):
        keys, counts = rng.permutation(50)[:20], rng.integers(0, 4, 20)
        expected[keys] += counts
        assert (census.per_key("words", keys.astype(np.uint64), counts) == expected[keys]).all()
        assert census.total("all", counts.sum()) == expected.sum()
        census = census.closed()


def test_rules_act_on_added_rows_other_files_and_lookups():
    plain = Matcher(OLD, id_column="id").prepare()
    ruled = copy.copy(plain).follow([Rule.when({"birth_date": "different"}, match=False)])
    person = OLD[OLD.birth_date != ""][:1]
    namesake = person.assign(id="namesake", birth_date="1911-11-11")

    def beliefs(matcher):
        tables = (matcher.add(namesake), matcher.apply(pd.concat([OLD, namesake])))
        found = [table.candidates().set_index(PAIR).probability[person.id.item(), "namesake"] for table in tables]
        return [*found, matcher.lookup(namesake.iloc[0].to_dict()).set_index("id").probability[person.id.item()]]

    assert (logit(beliefs(ruled)) < logit(beliefs(plain)) - 1).all()
