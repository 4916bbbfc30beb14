"""Invent a dirty table of wholesale orders, its answers, twenty corrected rows and the next table.

    python -m sample_data.make_orders [--rows 800] [--seed 0] [--out sample_data/repair]

It has typos, blanks, towns that contradict their postcode, units, two ways of writing dates and a town that
swallowed its region. A few quantities are garbled beyond repair, and a few right values occur only once.
"""

import argparse
import datetime as dt
from pathlib import Path
from random import Random

import pandas as pd

from sample_data.inventing import invented_names, mistyped, skewed
from sudowoodo.tables.write import write_table

EXAMPLE_ROWS = 20
ROWS_PER_SHOP = 12
PRODUCTS = {
    "Rye flour": ("Baking", "16"),
    "Rolled oats": ("Cereals", "12.5"),
    "Cane sugar": ("Baking", "25"),
    "Basmati rice": ("Grains", "20"),
    "Red lentils": ("Pulses", "10"),
    "Pearl barley": ("Grains", "15"),
    "Chickpeas": ("Pulses", "12"),
    "Rice flour": ("Baking", "8"),
    "Toasted muesli": ("Cereals", "7.5"),
    "Split peas": ("Pulses", "10"),
}
RARE_STATUS = "Held at customs"


def orders(rows: int, seed: int, batch: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The dirty table and the clean one. A later `batch` has new orders from the same shops."""
    rng = Random(seed)
    shops = invented_names(rng, rows // ROWS_PER_SHOP + 1, "s Bakery, Grocers, Pantry, Wholefoods")
    towns = invented_names(rng, len(shops) // 3 + 1, "ford,bury,ton,mouth")
    places = [(str(10007 + 131 * n), town, rng.choice(["NE", "NW", "SE", "SW"])) for n, town in enumerate(towns)]
    homes = {shop: rng.choice(places) for shop in shops}
    clean, rng = [], Random(f"{seed} {batch}") if batch else rng
    for number in range(batch * rows, (batch + 1) * rows):
        shop, product = skewed(rng, shops), skewed(rng, list(PRODUCTS))
        clean.append(
            {
                "order": f"A{number + 1001}",
                "placed": str(dt.date(2025 + batch, 1, 1) + dt.timedelta(rng.randrange(365))),
                "shop": shop.title(),
                **dict(zip(("postcode", "town", "region"), homes[shop], strict=True)),
                "product": product,
                **dict(zip(("category", "sack_kg"), PRODUCTS[product], strict=True)),
                "sacks": str(rng.randint(1, 60)),
                "status": rng.choices(["Delivered", "In transit", "Cancelled"], [80, 15, 5])[0],
            }
        )
    clean[rows // 2]["status"] = RARE_STATUS
    dirty = [_spoiled(rng, row, towns) for row in clean]
    return pd.DataFrame(dirty, dtype="str"), pd.DataFrame(clean, dtype="str")


def _spoiled(rng: Random, right: dict[str, str], towns: list[str]) -> dict[str, str]:
    row = dict(right)
    for column in ("shop", "town", "product", "status"):
        if rng.random() < 0.03 and row[column] != RARE_STATUS:
            row[column] = mistyped(rng, row[column])
    if rng.random() < 0.02:
        row["town"] = rng.choice(towns)
    elif rng.random() < 0.03:
        row["town"], row["region"] = f"{right['town']} {right['region']}", ""
    if rng.random() < 0.04:
        row["category"] = rng.choice(["", "N/A"])
    if rng.random() < 0.4:
        row["sack_kg"] += rng.choice([" kg", "kg", " kilos"])
    if rng.random() < 0.3:
        row["placed"] = dt.date.fromisoformat(row["placed"]).strftime("%d/%m/%Y")
    if rng.random() < 0.004:
        row["sacks"] = "#VALUE!"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=800)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "repair")
    args = parser.parse_args()
    dirty, clean = orders(args.rows, args.seed)
    examples = clean.head(EXAMPLE_ROWS)
    args.out.mkdir(parents=True, exist_ok=True)
    write_table(dirty, args.out / "dirty.csv")
    write_table(orders(args.rows, args.seed, batch=1)[0], args.out / "next.csv")
    write_table(clean, args.out / "clean.csv")
    write_table(examples.assign(_row=examples.index + 1), args.out / "examples.csv")


if __name__ == "__main__":
    main()
