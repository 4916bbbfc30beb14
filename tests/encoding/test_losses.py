import math

import pytest
import torch

from sudowoodo.encoding.losses import barlow_twins_loss, contrastive_loss, mixed_loss

FIRST, SECOND = torch.randn(2, 5, 3, generator=torch.Generator().manual_seed(0), dtype=torch.float64)


def cosine(a, b):
    return float(a @ b / a.norm() / b.norm())


def test_contrastive_loss_follows_equations_1_and_2():
    views = [*FIRST, *SECOND]

    def single(i, j):
        scores = [math.exp(cosine(views[i], view) / 0.07) for view in views]
        return -math.log(scores[j] / (sum(scores[:i]) + sum(scores[i + 1 :])))

    expected = sum(single(k, k + 5) + single(k + 5, k) for k in range(5)) / 10
    assert contrastive_loss(FIRST, SECOND, 0.07).item() == pytest.approx(expected)


def test_contrastive_loss_of_items_that_all_look_alike_is_chance():
    assert contrastive_loss(torch.ones(4, 2), torch.ones(4, 2), 0.5).item() == pytest.approx(math.log(7))


def test_barlow_twins_loss_follows_equations_4_and_5():
    terms = (
        (1 - cosine(FIRST[:, i], SECOND[:, j])) ** 2 if i == j else 0.3 * cosine(FIRST[:, i], SECOND[:, j]) ** 2
        for i in range(3)
        for j in range(3)
    )
    assert barlow_twins_loss(FIRST, SECOND, 0.3).item() == pytest.approx(sum(terms))


def test_barlow_twins_loss_is_zero_for_equal_views_with_independent_features():
    assert barlow_twins_loss(torch.eye(3), 5 * torch.eye(3), 1.0).item() == 0


@pytest.mark.parametrize("alpha", [0, 0.25, 1])
def test_the_mix_follows_equation_6(alpha):
    expected = (1 - alpha) * contrastive_loss(FIRST, SECOND, 0.1) + alpha * barlow_twins_loss(FIRST, SECOND, 0.2)
    assert mixed_loss(FIRST, SECOND, 0.1, alpha, 0.2).item() == pytest.approx(expected.item())
