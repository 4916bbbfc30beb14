import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from sudowoodo.repairing import language
from sudowoodo.repairing.consensus import consensus
from sudowoodo.repairing.dependencies import as_keys, find_dependencies
from sudowoodo.repairing.noise import Noise, is_restyled, slips
from sudowoodo.repairing.typos import Typos


def naive_log_likelihood(string, others):
    def padded(text):
        return "\x02" * (language.ORDER - 1) + text + "\x03"

    def seen(length, gram, closed):
        places = [(text, at) for text in map(padded, others) for at in range(language.ORDER - 1, len(text))]
        return sum(text[at - length : at + closed] == gram for text, at in places)

    text, models = padded(string), []
    for back_off in language.BACK_OFFS.ravel():
        total = 1.0
        for at in range(language.ORDER - 1, len(text)):
            chance = 1 / language.ALPHABET
            for length in range(language.ORDER):
                hits, tries = (seen(length, text[at - length : at + closed], closed) for closed in (1, 0))
                chance = (hits + back_off * chance) / (tries + back_off)
            total *= chance
        models.append(total)
    return np.log(np.mean(models))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text("ab語", max_size=5), min_size=1, max_size=5))
def test_each_string_is_judged_by_the_others_alone(strings):
    expected = [naive_log_likelihood(s, strings[:at] + strings[at + 1 :]) for at, s in enumerate(strings)]
    assert np.allclose(language.log_likelihoods(strings), expected)


def test_a_long_list_is_judged_in_parts(monkeypatch):
    strings = ["nation", "station", "ration", "natqon", "motion"]
    by_halves = [language.log_likelihoods(strings[start::2]) for start in (0, 1)]
    monkeypatch.setattr(language, "CHARACTERS_AT_ONCE", 20)
    scores = language.log_likelihoods(strings)
    assert np.allclose(scores[::2], by_halves[0]) and np.allclose(scores[1::2], by_halves[1])


def test_noise_learns_the_slips_it_is_shown_and_repeats_them():
    words = ["london", "boston", "toronto", "oslo", "rome", "bonn", "cork", "york"] * 5
    scanner = Noise((word, word.replace("o", "0", 1)) for word in words)
    typos, pair = Typos(np.array(["porto", "p0rto"], dtype=object)), np.array([[0], [1]])
    assert typos.likelihood(scanner, *pair) > 50 * typos.likelihood(Noise(), *pair) > 0
    rng = np.random.default_rng(0)
    assert sum(scanner.corrupt("seoul", rng) == "se0ul" for _ in range(100)) > 70


def test_other_words_and_other_numbers_are_no_slips():
    assert not slips("london", "lisbon")
    assert is_restyled("St. Paul", "st paul")
    assert not is_restyled("1.5", "15")
    assert not is_restyled("-5", "5")


def test_dependencies_are_found_despite_errors_and_not_by_chance():
    rng = np.random.default_rng(0)
    codes = {name: rng.integers(size, size=1000) for name, size in (("zip", 50), ("a", 6), ("b", 5), ("noise", 300))}
    keys = as_keys(codes, eras=np.zeros(1000, dtype=int))
    city = np.where(rng.random(1000) < 0.05, rng.integers(25, size=1000), codes["zip"] // 2)
    (found,) = find_dependencies(city, keys)
    assert found.key == ("zip",)
    assert 0.03 < found.dissent < 0.07
    assert set(find_dependencies(codes["a"] * 5 + codes["b"], keys)[0].key) == {"a", "b"}
    assert not find_dependencies(rng.integers(2, size=1000), keys)


def test_one_reliable_source_beats_many_that_copy_each_other():
    rng = np.random.default_rng(0)
    group, source = np.divmod(np.arange(60 * 8), 8)
    copied = np.where(rng.random(60) < 0.6, 1, 0)  # the right value is always 0
    claims = pd.DataFrame({"column": 0, "row": np.arange(len(group)), "group": group})
    claims["value"] = np.where(source == 0, 0, copied[group])
    answers = pd.Series(0, index=pd.MultiIndex.from_product([[0], range(15)]))
    votes = consensus(claims, answers, {"site": source, "colour": rng.integers(9, size=len(group))})
    assert votes.sort_values("posterior").groupby("group").value.last().eq(0).all()
    assert set(votes.source) == {"site"}
