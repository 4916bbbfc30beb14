"""How likely a value is in its column, whatever the rest of the row says."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, gammaln, xlogy

from sudowoodo.repairing.lexicon import Lexicon
from sudowoodo.repairing.noise import Noise

MADE_AGAIN = 0.03
RIGHT_SUSPECTS = 0.25
RESTYLED_SHARE = 0.2
LONGEST_SYMBOL = 3  # mW and MW differ


def column_probability(lexicon: Lexicon, lines: pd.DataFrame, peers: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Each candidate's probability, from its count in the other rows and from its spelling."""
    row, code = lines.row.to_numpy(), lines.code.to_numpy()
    counts = np.bincount(peers, minlength=len(lexicon.values))
    tally = np.bincount(counts, minlength=len(peers) + 2) + 1
    novelty, count = _new_values(lexicon, counts) / len(peers), counts[code] - (peers[row] == code)
    # Good-Turing: among names that mostly occur once, one seen twice is still rare.
    expected = np.clip((count + 1) * tally[count + 1] / tally[count], count**2 / (count + 8), count)
    overall = real[code] * expected / len(peers) + novelty * lexicon.spelling[code]

    current = code == lexicon.codes[row]
    # A respelling is as much likelier than the value as its words are, up to the probability of a value seen once.
    as_new = novelty * lexicon.spelling[lexicon.codes[row]]
    overall = np.maximum(overall, np.minimum(as_new * lines.ratio.to_numpy(), novelty / len(peers)))
    overall[current] += novelty * np.bincount(lines.cell, overall * lines.variant.to_numpy())
    return overall


def reality(lexicon: Lexicon, peers: np.ndarray, noise: Noise, typo_rate: float) -> np.ndarray:
    """The probability that each value is one in its own right, and not a typo of a commoner one."""
    counts = np.bincount(peers, minlength=len(lexicon.values))
    close = lexicon.close[(counts[lexicon.close.wrong] > 0) & (counts[lexicon.close.right] > 0)]
    wrong, right = close.wrong.to_numpy(), close.right.to_numpy()
    typos = counts[right] * lexicon.typos.likelihood(noise, right, wrong) * typo_rate
    variants = counts[right] / counts.sum() * close.variant
    expected, variant = (np.bincount(wrong, amounts, minlength=len(counts)) for amounts in (typos, variants))
    # Poisson, except that fewer than expected is no objection and that a slip once made comes easier.
    as_typo = xlogy(1, expected) + xlogy(np.maximum(counts - 1, 0), expected + MADE_AGAIN) - gammaln(counts + 1)
    as_real = np.log(_new_values(lexicon, counts) * (lexicon.spelling + variant) / np.maximum(counts, 1))
    real = np.where(expected > 0, expit(as_real - as_typo), 1)
    # However often it recurs, a far rarer way of casing or spacing a value is no other value.
    rarer = wrong[(counts[wrong] <= RESTYLED_SHARE * counts[right]) & lexicon.typos.restyled(right, wrong)]
    real[[code for code in rarer if len(lexicon.values[code]) > LONGEST_SYMBOL]] = 0
    return real


def _new_values(lexicon: Lexicon, counts: np.ndarray) -> float:
    """The number of values seen once, which tells how often a row brings a new one. Most suspects are typos."""
    return float(np.where(lexicon.suspect, RIGHT_SUSPECTS, 1)[counts == 1].sum() + 1)


def tie_break(lexicon: Lexicon, rival: np.ndarray, written: np.ndarray, noise: Noise) -> np.ndarray:
    """Two rows contradict each other, and only one can be mended. The probability that the rival is the right one."""
    if not len(rival):
        return np.empty(0)
    counts = np.bincount(lexicon.codes, minlength=len(lexicon.values))
    layouts = _layouts(lexicon.values)
    layout_counts = np.bincount(layouts, counts)

    def support(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        slip = lexicon.typos.likelihood(noise, right, wrong)
        usual = layout_counts[layouts[right]] + 1
        elsewhere = np.maximum(counts[right] - 1, 0) / len(lexicon.codes)
        # Spelling is a poor judge between two new values, so it has half a say.
        return usual * np.sqrt((elsewhere + lexicon.spelling[right]) * np.where(slip > 0, slip, 1))

    for_rival = support(rival, written)
    return for_rival / (for_rival + support(written, rival))


def _layouts(values: np.ndarray) -> np.ndarray:
    """One code for all values with their digits, words and marks in the same places."""
    masks = pc.replace_substring_regex(pa.array(values, pa.large_string()), r"\pN", "9")
    return pc.replace_substring_regex(masks, r"\pL+", "a").dictionary_encode().indices.to_numpy()
