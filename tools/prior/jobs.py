"""Whole matching jobs with known answers: one table or two, large or tiny, with many matches or none."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import pandas as pd

from tools.prior.grid_world import Grid
from tools.prior.list_worlds import Addresses, Events, Names, Organisations, Places, RandomSchema, References
from tools.prior.sources import Source
from tools.prior.words import Lexicon, draw_log_uniform
from tools.prior.worlds import Businesses, Customers, Entity, People, Products, Works, World

WORLD_WEIGHTS: dict[Callable[[Random], World], float] = {
    **{People: 3.2, Customers: 3.2, Businesses: 1, Products: 2, Works: 2},
    **{
        Addresses: 2.4,
        Events: 1.9,
        Grid: 1.3,
        Names: 3.2,
        Places: 1.2,
        References: 0.7,
        RandomSchema: 3,
        Organisations: 2,
    },
}
SHORT_LIST_SHARE = 0.25
MAX_COPIES = 300
Copies = Callable[[], list[int]]
"""Draws how many rows an entity has in each table."""


@dataclass(frozen=True)
class Job:
    tables: list[pd.DataFrame]
    entities: np.ndarray
    """The entity behind each row, of one table after the other."""
    labelled_pairs: np.ndarray | None = None
    """If given, `entities` is reliable only for these pairs of rows."""

    @property
    def can_stack(self) -> bool:
        return list(self.tables[0]) == list(self.tables[-1])

    def select_rows(self, mask: np.ndarray) -> Job:
        parts = np.split(mask, [len(self.tables[0])])
        return Job([table[part] for table, part in zip(self.tables, parts, strict=False)], self.entities[mask])


def simulate_job(rng: Random) -> Job:
    """A short list is what a user tries first: a few rows and columns, too few to show which words are common."""
    world, short_list = (
        rng.choices(list(WORLD_WEIGHTS), list(WORLD_WEIGHTS.values()))[0](rng),
        rng.random() < SHORT_LIST_SHARE,
    )
    sizes = rng.choices([(2, 15), (15, 100), (100, 1_000), (1_000, 4_000), (4_000, 25_000)], [1, 4, 7, 1, 0.06])[0]
    row_count, is_lookup = round(draw_log_uniform(rng, *sizes)), isinstance(world, References)
    layout, linking = world.draw_layout(), is_lookup or rng.random() < 0.45
    if rng.random() < 0.06:
        layout = [[name for column in layout[: rng.randint(1, 3)] for name in column]]
    if short_list:
        row_count, layout = round(draw_log_uniform(rng, 2, 40)), layout[: rng.choice([1, 2, 3, 9])]
    # The more columns there are, the more mistakes a record can bear and still be recognised.
    noise_level = draw_log_uniform(rng, 0.3, 1.1 + len(layout) ** 2 / 80)
    noise_level *= 0.6 if short_list else 1
    layouts = [layout] * rng.choice([1, 1, 2, 4])
    if linking:
        layouts = [layout, world.draw_layout() if is_lookup or (rng.random() < 0.2 and not short_list) else layout]
    sources = [Source(world, columns, noise_level) for columns in layouts]
    if linking and (is_lookup or rng.random() < 0.3):
        sources[0] = Source(world, layout, noise_level=0)
    has_heavy_tail = rng.random() < world.HEAVY_TAIL_SHARE
    copies = (
        _create_link_copies(rng, is_lookup or has_heavy_tail) if linking else _create_dedupe_copies(rng, has_heavy_tail)
    )
    relatives, own_words = rng.uniform(*world.RELATIVES), rng.random()
    copied_from_copy = rng.choice([0, rng.random()])
    if not world.RELATIVES[0] and rng.random() < 0.35:
        relatives = 0

    common_words = Lexicon(rng, rng.randint(2, 8) if short_list else 0, syllables=(1, 2))
    if rng.random() < 0.3:
        common_words.seed_words([str(number) for number in range(2, 10)])
    if short_list:
        relatives = rng.choice([relatives, world.RELATIVES[1]])

    known: list[tuple[Entity, str]] = []
    rows: list[list[tuple[int, list[str]]]] = [[] for _ in range(1 + linking)]
    while sum(map(len, rows)) < row_count or not all(rows):
        entity, family = _draw_next_entity(world, known, relatives)
        common = f" {common_words.draw_word()}" if short_list and rng.random() < 0.6 else ""
        for side, count in enumerate(min(count, 1 + row_count // 2) for count in copies()):
            written: list[Entity] = []
            turn = rng.randrange(len(sources))
            for copy in range(count):
                source = sources[side if linking else (turn + copy) % len(sources)]
                style = f"{family}{rng.random()}" if copy and rng.random() < own_words else family
                again = written and rng.random() < copied_from_copy
                written.append(
                    source.mistype_entity(
                        rng.choice(written) if again else source.reword_entity(world.observe_entity(entity), style)
                    )
                )
                first, *others = source.format_row(written[-1])
                rows[side].append((len(known), [first + common * (short_list and rng.random() < 0.8), *others]))
    tables = [pd.DataFrame([cells for _, cells in side], dtype=str).add_prefix("column ") for side in rows]
    return Job(tables, np.array([entity for side in rows for entity, _ in side]))


def _draw_next_entity(world: World, known: list[tuple[Entity, str]], relatives: float) -> tuple[Entity, str]:
    if known and world.rng.random() < relatives:
        entity, family = world.rng.choice(known)
        known.append((world.draw_relative(entity), family if world.rng.random() < 0.7 else str(len(known))))
    else:
        known.append((world.draw_entity(), str(len(known))))
    return known[-1]


def _create_dedupe_copies(rng: Random, has_heavy_tail: bool) -> Copies:
    if has_heavy_tail:
        return partial(_draw_heavy_tail, rng, rng.uniform(0.5, 1.6))
    repeated = rng.choices([0, draw_log_uniform(rng, 0.005, 0.3), rng.uniform(0.3, 1)], [2, 4, 5])[0]
    more = rng.choice([0, draw_log_uniform(rng, 0.1, 2), draw_log_uniform(rng, 0.1, 3 if repeated < 0.3 else 16)])
    return lambda: [1 + (rng.random() < repeated) * (1 + _draw_geometric(rng, more))]


def _draw_heavy_tail(rng: Random, exponent: float) -> list[int]:
    return [min(MAX_COPIES, int(rng.paretovariate(exponent)))]


def _create_link_copies(rng: Random, is_lookup: bool) -> Copies:
    """In a lookup, the left table lists each entity once, and the right one mentions some of them many times."""
    if is_lookup:
        listed, mentioned, exponent = rng.uniform(0.7, 1), draw_log_uniform(rng, 0.1, 1), rng.uniform(0.4, 1.5)
        return lambda: [rng.random() < listed, (rng.random() < mentioned) * _draw_heavy_tail(rng, exponent)[0]]
    shared = rng.choices([0, draw_log_uniform(rng, 0.02, 0.3), rng.uniform(0.3, 1), rng.uniform(0.9, 1)], [2, 3, 4, 3])[
        0
    ]
    only_left = rng.choice([rng.random(), rng.uniform(0, 0.15)])
    more = [draw_log_uniform(rng, 0.03, 3) if rng.random() < chance else 0 for chance in (0.1, 0.35)]
    if rng.random() < 0.1:
        more = [draw_log_uniform(rng, 0.5, 10)] * 2

    def draw_copies() -> list[int]:
        left = rng.random() < only_left
        present = (True, True) if rng.random() < shared else (left, not left)
        return [there * (1 + _draw_geometric(rng, mean)) for there, mean in zip(present, more, strict=True)]

    return draw_copies


def _draw_geometric(rng: Random, mean: float) -> int:
    count = 0
    while rng.random() < mean / (1 + mean):
        count += 1
    return count
