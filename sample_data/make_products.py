"""Invent a shop's catalogue and a supplier's price list that overlap, and their answers.

    python -m sample_data.make_products [--rows 600] [--seed 0] [--out sample_data/link]

The lists name and order their columns differently. Products come in families whose members differ only in size,
colour or generation, and about a third of each list has no partner in the other.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_uppercase

import pandas as pd

from sample_data.inventing import invented_names, mistyped, numbered, skewed
from sudowoodo.tables.write import write_table


@dataclass(frozen=True)
class Category:
    shop_name: str
    supplier_name: str
    department: str
    sizes: tuple[int, ...]
    shop_unit: str
    supplier_unit: str
    price: int
    selling_points: tuple[str, ...]


CATEGORIES = [
    Category("Monitor", "LCD display", "Computing", (24, 27, 32), "-inch", '"', 220, ("4K", "Curved", "HDR")),
    Category("Portable SSD", "ext. solid state drive", "Computing", (250, 500), " GB", "GB", 70, ("USB-C", "Rugged")),
    Category("Memory Card", "microSD", "Cameras", (32, 64, 128, 256), " GB", "GB", 15, ("Class 10", "with Adapter")),
    Category("Camera Lens", "prime lens", "Cameras", (35, 50, 85), " mm", "mm", 380, ("f/1.8", "Stabilised")),
    Category("Bluetooth Speaker", "BT speaker", "Audio", (10, 20, 40), " Watt", "W", 60, ("Waterproof", "Stereo")),
    Category("Headphones", "headset", "Audio", (20, 30, 50), "-Hour", "h", 90, ("Wireless", "Noise Cancelling")),
    Category("Blender", "jug blender", "Kitchen", (600, 900, 1200), " Watt", "W", 75, ("Glass Jug", "5-Speed")),
    Category("Frying Pan", "skillet", "Kitchen", (20, 24, 28), " cm", "cm", 30, ("Non-Stick", "Induction")),
    Category("Coffee Maker", "filter coffee machine", "Kitchen", (4, 8, 12), "-Cup", " cups", 55, ("Timer", "Thermal")),
    Category("Cordless Drill", "drill driver", "Tools", (12, 18, 20), " Volt", "V", 95, ("Brushless", "with Case")),
    Category("Backpack", "rucksack", "Outdoors", (20, 35, 50), " Litre", "L", 50, ("Rain Cover", "Lightweight")),
    Category("Tent", "dome tent", "Outdoors", (2, 3, 4, 6), "-Person", "P", 130, ("Pop-Up", "3-Season")),
]
COLOURS = {"Black": "BLK", "White": "WHT", "Silver": "SLV", "Red": "RD", "Blue": "BLU", "Graphite": "GRY"}
GENERATIONS = {"": "", "II": "mk2", "Pro": "pro"}
SHARED_SHARE = 0.68


@dataclass(frozen=True)
class Product:
    brand: str
    series: str
    generation: str
    category: Category
    size: int
    colour: str
    selling_point: str
    code: str
    price: float


def products(rows: int = 600, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Two lists of `rows` products each, and the table of true matches."""
    rng = Random(seed)
    shared = round(rows * SHARED_SHARE)
    stock = list(zip(range(2 * rows - shared), _families(rng, rows), strict=False))
    rng.shuffle(stock)
    left, left_truth = numbered(rng, [(entity, _in_shop(rng, item)) for entity, item in stock[:rows]], "S")
    right, right_truth = numbered(rng, [(entity, _at_supplier(rng, item)) for entity, item in stock[-rows:]], "P")
    matches = left_truth.merge(right_truth, on="entity")[["id_x", "id_y"]]
    return left, right, matches.set_axis(["left_id", "right_id"], axis=1)


def _families(rng: Random, rows: int) -> Iterator[Product]:
    brands = invented_names(rng, 60 + rows // 50, "ix,on,a,tek,o,ex,ia")
    ranges = {brand: rng.sample(CATEGORIES, 2) for brand in brands}
    for series in invented_names(rng, 2 * rows, "is,us,ara,eo,ine,et,ora,ent"):
        brand = skewed(rng, brands)
        category = rng.choice(ranges[brand])
        stem = "".join(rng.choices(ascii_uppercase, k=2)) + str(rng.randint(1, 99))
        price, selling_point = category.price * rng.uniform(0.6, 1.6), rng.choice(category.selling_points)
        members = list(product(list(GENERATIONS)[: rng.randint(1, 3)], category.sizes, rng.sample(list(COLOURS), 2)))
        for generation, size, colour in rng.sample(members, rng.choice([1, 1, 2, 2, 3, 4])):
            code = f"{stem}-{size}{generation[:1]}{COLOURS[colour][0]}{COLOURS[colour][-1]}"
            cost = price * (size / category.sizes[0]) ** 0.5 * (1.2 if generation else 1)
            yield Product(brand, series, generation, category, size, colour, selling_point, code, cost)


def _in_shop(rng: Random, item: Product) -> dict[str, str]:
    category = item.category
    words = [item.brand, item.series, item.generation, f"{item.size}{category.shop_unit}", category.shop_name]
    return {
        "name": f"{' '.join(filter(None, words))}, {item.selling_point}, {item.colour}",
        "brand": item.brand if rng.random() < 0.93 else "",
        "model": item.code if rng.random() < 0.85 else "",
        "department": category.department,
        "price": f"{round(item.price * rng.uniform(0.95, 1.1)) - 0.01:.2f}",
    }


def _at_supplier(rng: Random, item: Product) -> dict[str, str]:
    category = item.category
    coded = rng.random() < 0.55  # The code says the size and colour, so a row that has it may leave them out.
    parts = [  # Each with the share of rows that mention it.
        (rng.choice([category.supplier_name, category.shop_name.lower()]), 1),
        (f"{item.size}{category.supplier_unit}", 0.9 if coded else 1),
        (rng.choices([item.colour.lower(), COLOURS[item.colour]], [4, 1])[0], 0.9 if coded else 1),
        (item.selling_point.lower(), 0.35),
        (rng.choice([item.code, item.code.replace("-", ""), item.code.replace("-", " ").lower()]), coded),
        (rng.choice(["NEW", "retail box", "2 yr warranty", "bulk", "EU stock"]), 0.25),
    ]
    details = [text for text, share in parts if rng.random() < share]
    rng.shuffle(details)
    series = mistyped(rng, item.series) if rng.random() < 0.1 else item.series
    maker = rng.choices([item.brand, f"{item.brand} Ltd", item.brand.upper(), mistyped(rng, item.brand)], [5, 2, 2, 1])
    named_maker = rng.random() < 0.85
    words = ["" if named_maker else item.brand, series, GENERATIONS[item.generation], *details]
    return {
        "manufacturer": maker[0] if named_maker else "",
        "list_price": f"${item.price * rng.uniform(0.85, 1.1):,.2f}" if rng.random() < 0.85 else "",
        "description": " ".join(filter(None, words)),
        "in_stock": str(rng.randrange(200)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=600, help="in each list")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "link")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name, table in zip(("left", "right", "matches"), products(args.rows, args.seed), strict=True):
        write_table(table, args.out / f"{name}.csv")


if __name__ == "__main__":
    main()
