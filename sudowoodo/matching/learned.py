"""What labels and rules have taught, in a form that judges pairs of other rows."""

from dataclasses import dataclass

from sudowoodo.matching.rules.label_model import LabelModel
from sudowoodo.matching.rules.rulebook import Rulebook
from sudowoodo.pairing.model import PairModel
from sudowoodo.pairing.scores import Scores


@dataclass(frozen=True)
class Learned:
    scores: Scores
    pair_model: PairModel
    label_model: LabelModel

    @classmethod
    def of(cls, scores: Scores, rulebook: Rulebook | None) -> Learned:
        """Other advisers have no part in it, since they know only the candidates."""
        lesson = scores.unadvised
        if rulebook is None:
            return cls(scores, lesson.model(scores.rho), LabelModel((), ()))
        return cls(scores, rulebook(lesson).model(scores.rho), rulebook.label_model(lesson))
