"""Invent a catalogue in English and another in German that overlap, and their answers.

    python -m sample_data.make_two_languages --out FOLDER [--rows 500] [--seed 0]

The two share no names, codes or prices, so only what the words mean can tell which rows match.
"""

import argparse
from itertools import product
from pathlib import Path
from random import Random

import pandas as pd

from sample_data.inventing import numbered
from sudowoodo.tables.write import write_table

THINGS = """
chair Stuhl, table Tisch, wardrobe Kleiderschrank, mirror Spiegel, bed Bett, shelf Regal, door Tür, bowl Schüssel,
plate Teller, spoon Löffel, knife Messer, bottle Flasche, cup Tasse, bucket Eimer, basket Korb, suitcase Koffer,
clock Uhr, key Schlüssel, bell Glocke, ladder Leiter, fence Zaun, toy Spielzeug, doll Puppe, bicycle Fahrrad,
necklace Halskette, picture-frame Bilderrahmen, pen Stift, brush Bürste, umbrella Regenschirm, flower-pot Blumentopf
"""
COLOURS = "black schwarz, white weiß, red rot, green grün, yellow gelb, blue blau, brown braun, grey grau"
MATERIALS = "wood Holz, steel Stahl, plastic Kunststoff, leather Leder, stone Stein"
SIZES = "small klein, large groß"
SHARED_SHARE = 0.7


def catalogues(rows: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The English list, the German one, and the pairs of their ids that match."""
    rng, alone = Random(seed), round((1 - SHARED_SHARE) * rows)
    words = ([entry.split() for entry in text.split(",")] for text in (THINGS, COLOURS, MATERIALS, SIZES))
    goods = list(enumerate(rng.sample(list(product(*words)), rows + alone)))
    left, on_left = numbered(rng, [(number, _english(*parts)) for number, parts in goods[:rows]], "E")
    right, on_right = numbered(rng, [(number, _german(*parts)) for number, parts in goods[alone:]], "D")
    matches = on_left.merge(on_right, on="entity")
    return left, right, pd.DataFrame({"left_id": matches.id_x, "right_id": matches.id_y})


def _english(thing: list[str], colour: list[str], material: list[str], size: list[str]) -> dict[str, str]:
    return {"product": f"{size[0]} {colour[0]} {thing[0].replace('-', ' ')}", "material": material[0]}


def _german(thing: list[str], colour: list[str], material: list[str], size: list[str]) -> dict[str, str]:
    return {"Artikel": f"{thing[1]} aus {material[1]}", "Ausführung": f"{colour[1]}, {size[1]}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=500, help="in each list")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name, table in zip(("left", "right", "matches"), catalogues(args.rows, args.seed), strict=True):
        write_table(table, args.out / f"{name}.csv")


if __name__ == "__main__":
    main()
