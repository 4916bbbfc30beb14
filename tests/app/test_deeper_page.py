import numpy as np
import pytest

from sudowoodo.finetuning import judging
from sudowoodo.project import deeper, jobs
from tests.app.headless import click, open_page, text_of


@pytest.fixture
def labelled(linked):
    candidates = linked.load().candidates().sort_values("probability")
    chosen = candidates[candidates.probability > 0.02].iloc[::3]
    linked.load(labels=chosen.assign(label=np.arange(len(chosen)) >= 5))
    return linked


def test_too_few_labels_lead_back_to_labelling(linked):
    app = open_page("deeper", linked)
    assert "needs 20 labels" in text_of(app) and not [button for button in app.button if button.label == "Start"]


@pytest.mark.parametrize("right", [True, False])
def test_before_and_after_are_shown_and_only_a_gain_is_used(labelled, right, monkeypatch):
    def judge(labels, asked, *_, **__):
        held_out = (2 * labels.targets - 1) * (9 if right else -9)
        return judging.Judgement(np.full(len(asked), -30.0), held_out, np.zeros(len(asked)))

    monkeypatch.setattr(judging, "judge", judge)
    monkeypatch.setattr(jobs, "start", lambda project, name, **given: getattr(project, name)(lambda _: None, **given))
    app = click(open_page("deeper", labelled), "Start")
    before, after = (float(metric.value) for metric in app.metric if "error score" in metric.label)
    assert (after < before) == deeper.summary(labelled).used == ("decided differently" in text_of(app)) == right
    if right:
        app.toggle[0].set_value(False).run()
        assert not labelled.load().advisers
