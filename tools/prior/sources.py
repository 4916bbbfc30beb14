"""How a source writes an entity down: in its own words, and with its own mistakes."""

from collections import defaultdict
from collections.abc import Callable
from random import Random

from tools.prior.attributes import load_nicknames
from tools.prior.words import abbreviate_word, draw_digits, draw_log_uniform, invent_word, misspell_word
from tools.prior.worlds import Entity, Layout, World


class Source:
    def __init__(self, world: World, layout: Layout, noise_level: float) -> None:
        rng = world.rng
        self.world, self.layout, self.rng, self.name = world, layout, rng, invent_word(rng, 4)

        def create_rate_sampler(share_affected: float, highest: float) -> Callable[[], float]:
            return lambda: (rng.random() < share_affected) * draw_log_uniform(rng, highest / 10, highest) * noise_level

        self.typos = defaultdict[str, float](create_rate_sampler(rng.choice([0.1, 0.9, 0.9]), 0.9))
        self.changes = defaultdict[str, float](create_rate_sampler(rng.random(), 0.4))
        self.omissions = defaultdict[str, float](create_rate_sampler(0.8, 0.5))
        self.abbreviations = defaultdict[str, float](create_rate_sampler(0.5, 0.9))
        self.synonyms = defaultdict[str, float](create_rate_sampler(0.3, 0.6))
        self.padding = defaultdict[str, float](create_rate_sampler(0.5, 1.5))
        self.blanks = [
            create_rate_sampler(0.7, 0.9 if index else rng.choice([0.05] * 7 + [0.6]))() for index in range(len(layout))
        ]
        self.misplaced, self.swapped = create_rate_sampler(0.15, 0.5)(), create_rate_sampler(0.3, 0.3)()
        self.price_spread, self.stock_codes = rng.uniform(0, 0.4), create_rate_sampler(0.2, 0.9)()
        self.titles_without_code = max(0, Random(self.name).uniform(-0.5, 1))
        self.nicknames, self.initials = create_rate_sampler(0.4, 0.5)(), create_rate_sampler(0.2, 0.4)()
        self.reordered, self.fragments = create_rate_sampler(0.2, 0.5)(), create_rate_sampler(0.15, 0.25)()
        self.placeholders = create_rate_sampler(0.2, 0.4)()
        # Some sources make a few mistakes in every row, in any attribute alike, or end every name with a number.
        self.edits_per_row = rng.choice([0, 0, 0, draw_log_uniform(rng, 0.3, 1 + len(layout) / 4)]) * (noise_level > 0)
        self.numbered_names = (rng.random() < 0.06) * rng.choice([1, rng.random()])
        self._placeholder_cells: dict[int, str] = {}
        self.filler_count = draw_log_uniform(rng, 20, 3_000)

    def reword_entity(self, entity: Entity, style: str) -> Entity:
        """Relatives written in one `style` lose and gain the same words, as a shop's variants of a product do."""
        reworded, style_rng = dict(entity), Random(style + self.name)
        for name in sorted(self.world.PROSE):
            kept = []
            for text in entity[name]:
                chance = Random(style + self.name + text)
                if Random(self.name + text).random() < self.synonyms[name]:
                    text = invent_word(Random(text + self.name), 2)
                if chance.random() < self.abbreviations[name] and text.isalpha():
                    text = chance.choice([text[0], abbreviate_word(text), abbreviate_word(text)])
                if chance.random() > self.omissions[name] * (2 if name in ("blurb", "traits") else 1):
                    kept.append(text)
            if style_rng.random() < self.padding[name]:
                kept += [self._draw_filler(style_rng) for _ in range(style_rng.randint(1, 3))]
            reworded[name] = kept or entity[name][: name in ("title", "name", "kind", "party", "key")]
        for name in sorted({"first", "head"} & reworded.keys()):
            first, *others = reworded[name]
            if self.rng.random() < self.nicknames:
                first = self.rng.choice(load_nicknames().get(first, [first]))
            reworded[name] = [first[0] if self.rng.random() < self.initials else first, *others]
        return reworded

    def mistype_entity(self, entity: Entity) -> Entity:
        rng, mistyped, severity = self.rng, dict(entity), self.rng.lognormvariate(-0.2, 0.6)
        for name, words in entity.items():
            if name == "price":
                if rng.random() < 5 * self.price_spread:
                    mistyped[name] = [f"{float(words[0]) * rng.lognormvariate(0, self.price_spread):.2f}"]
            elif rng.random() < severity * self.changes[name] * (1 if name in self.world.changeable else 0.1):
                mistyped |= self.world.change_attribute(name)
            elif (
                words
                and all(words)
                and rng.random() < severity * self.typos[name] * (0.05 if name in self.world.EXACT else 1)
            ):
                index = rng.randrange(len(words))
                mistyped[name] = [*words[:index], misspell_word(rng, words[index]), *words[index + 1 :]]
        names = [name for column in self.layout for name in column if name not in self.world.EXACT and mistyped[name]]
        for name in rng.choices(names, k=int(self.edits_per_row + rng.random()) if names else 0):
            words = list(mistyped[name])
            index = rng.randrange(len(words))
            words[index] = words[index] if name == "price" or not words[index] else misspell_word(rng, words[index])
            mistyped[name] = words
        return mistyped

    def format_row(self, entity: Entity) -> list[str]:
        rng = self.rng
        cells = [" ".join(text for name in column for text in entity[name] if text) for column in self.layout]
        if "code" in entity and rng.random() < self.titles_without_code:
            cells[0] = cells[0].replace(entity["code"][0], "")
        if self.world.PROSE and rng.random() < self.numbered_names:
            cells[0] += f" ({rng.randint(1930, 2020)})"
        if "price" in entity and rng.random() < self.stock_codes:
            cells[0] += f" {draw_digits(rng, 6)}"
        if len(cells) > 1 and rng.random() < self.swapped:
            index = rng.randrange(len(cells) - 1)
            cells[index], cells[index + 1] = cells[index + 1], cells[index]
        for index, chance in enumerate(self.blanks):
            if index and rng.random() < self.misplaced:
                other = rng.choice([0, rng.randrange(len(cells))])
                cells[other], cells[index] = f"{cells[other]} {cells[index]}", "" if other != index else cells[index]
            elif rng.random() < chance:
                cells[index] = ""
            elif index and index == len(cells) - 1 and rng.random() < self.placeholders:
                cells[index] = self._placeholder_cells.setdefault(index, cells[index])
        if rng.random() < self.reordered:
            *others, last = cells[0].split(" ")
            cells[0] = " ".join([last, *others])
        if len(cells) > 2 and rng.random() < self.fragments:
            kept = rng.sample(range(len(cells)), rng.choice([1, 1, 2]))
            cells = [cell if index in kept else "" for index, cell in enumerate(cells)]
        return cells

    def _draw_filler(self, rng: Random) -> str:
        return invent_word(Random(f"{self.name}{draw_log_uniform(rng, 1, self.filler_count):.0f}"), 2)
