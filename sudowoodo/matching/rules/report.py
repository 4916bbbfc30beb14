"""How each of a matcher's rules fares: where it votes, whom it contradicts, and what it changes."""

import numpy as np
import pandas as pd

from sudowoodo.matching.rules.rulebook import rulebook_of
from sudowoodo.matching.rules.voting import MET
lazy from sudowoodo.matching.matcher import Matcher

COLUMNS = ["votes", "coverage", "conflicts", "disputes", "labelled", "agreeing", "weight"]


def rule_report(matcher: Matcher) -> pd.DataFrame:
    """A row for each rule, indexed by it.

    `votes` counts the candidates on which it votes, and `coverage` is their share. On `conflicts` of them another
    rule votes the other way, and on `disputes` the prior leans the other way. It votes on `labelled` labels, and
    is `agreeing` with so many. `weight` is what the label model adds to the log-odds for a vote.
    """
    if not (rulebook := rulebook_of(matcher)):
        return pd.DataFrame(columns=COLUMNS)
    lesson, matching = matcher.scores.unadvised, np.array([rule.match for rule in rulebook.rules])
    met = np.equal(rulebook.found, MET)
    votes, on_labels = met[:, lesson.candidates], met[:, lesson.labelled]
    opposed = np.where(matching[:, None], votes[~matching].any(axis=0), votes[matching].any(axis=0))
    figures = (
        votes.sum(axis=1),
        votes.sum(axis=1) / max(1, len(lesson.candidates)),
        (votes & opposed).sum(axis=1),
        (votes & (matching[:, None] != (lesson.prior[lesson.candidates] >= 0.5))).sum(axis=1),
        on_labels.sum(axis=1),
        (on_labels & (matching[:, None] == lesson.answers)).sum(axis=1),
        rulebook.label_model(lesson).weights,
    )
    return pd.DataFrame(dict(zip(COLUMNS, figures, strict=True)), pd.Index(rulebook.rules, name="rule"))


def disputed_pairs(matcher: Matcher, place: int) -> pd.DataFrame:
    """The `disputes` of the rule at this place, the sharpest first, with their `prior` and final `probability`."""
    rulebook, scores = rulebook_of(matcher), matcher.scores
    assert rulebook
    match, prior = rulebook.rules[place].match, scores.unadvised.prior
    disputed = np.append((rulebook.found[place] == MET) & ((prior >= 0.5) != match), False)[scores.places]
    chosen = np.flatnonzero(disputed)[np.unique(scores.places[disputed], return_index=True)[1]]
    pairs = matcher.ids.name(scores.pairs[chosen])
    pairs = pairs.assign(prior=prior[scores.places[chosen]], probability=scores.probability[chosen])
    return pairs.sort_values("prior", ascending=match, kind="stable", ignore_index=True)
