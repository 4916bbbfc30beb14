"""A world in which the same difference separates many pairs of entities."""

from collections.abc import Iterator
from itertools import count, product
from random import Random
from typing import ClassVar

from tools.prior.attributes import create_lexicon, create_notation
from tools.prior.words import draw_log_uniform, invent_word
from tools.prior.worlds import Entity, Layout, World


class Grid(World):
    """Combinations of a few lists, such as numbers and streets, or styles, colours and sizes."""

    RELATIVES = (0, 0)
    PROSE: ClassVar = {"kind"}
    EXACT: ClassVar = {"serial"}
    changeable = ()

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.axes = rng.choice(
            [["serial", "name"], ["serial", "name"], ["name", "variant"], ["name", "variant", "serial"]]
        )
        rng.shuffle(self.axes)
        self.write_serial = rng.choice([str, create_notation(rng)]) if self.axes[0] != "serial" else str
        self.kinds, self.values = create_lexicon(rng, 1, 8, (2, 2)), dict[tuple[str, int], Entity]()
        self.fill_rate, self.combinations = rng.choice([1, rng.uniform(0.3, 1)]), self._list_combinations()

    def draw_entity(self) -> Entity:
        indices = next(indices for indices in self.combinations if self.rng.random() < self.fill_rate)
        values = [self._get_value(axis, index) for axis, index in zip(self.axes, indices, strict=True)]
        return {name: words for value in values for name, words in value.items()}

    def draw_relative(self, of: Entity) -> Entity:
        return self.draw_entity()

    def change_attribute(self, attribute: str) -> Entity:
        """Any other value would name another entity."""
        return {}

    def draw_layout(self) -> Layout:
        columns = [["name", "kind"] if axis == "name" else [axis] for axis in sorted(self.axes)]
        return columns if self.rng.random() < 0.25 else [[name for column in columns[::-1] for name in column]]

    def _list_combinations(self) -> Iterator[tuple[int, ...]]:
        """The first axis has no end, so the grid is as dense for any number of rows."""
        others = [range(round(draw_log_uniform(self.rng, 2, 36 ** (1 / len(self.axes[1:]))))) for _ in self.axes[1:]]
        return ((first, *rest) for first in count() for rest in product(*others))

    def _get_value(self, axis: str, index: int) -> Entity:
        if axis == "serial":
            return {axis: [self.write_serial(index + 1)]}
        if (axis, index) not in self.values:
            kind = {"kind": [self.kinds.draw_word()]} if axis == "name" else {}
            self.values[axis, index] = {axis: [invent_word(self.rng, self.rng.randint(2, 3))], **kind}
        return self.values[axis, index]
