"""Splink on one set, with no labels. Runs in the peers' environment: with_splink.py SET_FOLDER OUT.csv

Splink has no defaults, so each set has its own cleaning, blocking, comparisons and rounds of training. Those for the
historical persons follow the example in Splink's documentation on that very data.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import splink.comparison_level_library as levels
import splink.comparison_library as comparisons
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

SEED = 1


@dataclass(frozen=True)
class Plan:
    blocking: list[Any]
    comparisons: list[Any]
    certain: list[Any]
    """Rules that hold for matches alone, and for a share `recall` of them."""
    recall: float
    training: list[Any]
    threshold: float
    random_pairs: float = 1e6


def words(text: pd.Series) -> pd.Series:
    return text.fillna("").str.lower().str.replace(r"[-/.]", "", regex=True).str.findall(r"\w+")


def shared_words(column: str, shares: list[float]) -> Any:
    """By the share of the shorter list that the other holds, as Splink's own Jaccard compares characters."""
    share = f"len(list_intersect({column}_l, {column}_r)) / least(len({column}_l), len({column}_r))"
    steps = [levels.CustomLevel(f"{share} >= {least}") for least in shares]
    return comparisons.CustomComparison([levels.NullLevel(column), *steps, levels.ElseLevel()], column)


def or_null(lists: pd.Series) -> pd.Series:
    return lists.map(lambda values: sorted(set(values)) or None)


def products(tables: list[pd.DataFrame]) -> Plan:
    for table in tables:
        name = words(table.pop("name"))
        codes = (name + words(table.pop("description"))).map(_codes)
        table["brand"], table["words"], table["price"] = name.str[0], or_null(name), pd.to_numeric(table.price)
        table["codes"], table["name_codes"] = or_null(codes), or_null(name.map(_codes))
        table["model"] = name.map(lambda found: max(_codes(found), key=len, default=None))
    price = [levels.PercentageDifferenceLevel("price", share) for share in (0.1, 0.4)]
    return Plan(
        blocking=[block_on("brand"), block_on("name_codes", arrays_to_explode=["name_codes"])],
        comparisons=[
            comparisons.JaroWinklerAtThresholds("model", [0.95, 0.88]).configure(term_frequency_adjustments=True),
            comparisons.ExactMatch("brand").configure(term_frequency_adjustments=True),
            comparisons.ArrayIntersectAtSizes("codes", [2, 1]),
            shared_words("words", [0.8, 0.6, 0.4, 0.2]),
            comparisons.CustomComparison([levels.NullLevel("price"), *price, levels.ElseLevel()], "price"),
        ],
        certain=[block_on("brand", "model")],
        recall=0.6,
        training=[block_on("model"), block_on("brand")],
        threshold=0.5,
    )


def _codes(found: list[str]) -> list[str]:
    return [word for word in found if len(word) > 3 and not word.isalpha()]


def papers(tables: list[pd.DataFrame]) -> Plan:
    for table in tables:
        table["title"], table["authors"] = words(table.title).str.join(" "), or_null(words(table.authors))
    return Plan(
        blocking=[block_on("substr(title, 1, 12)"), block_on("year", "authors", arrays_to_explode=["authors"])],
        comparisons=[
            comparisons.JaroWinklerAtThresholds("title", [0.95, 0.88, 0.8]),
            shared_words("authors", [0.9, 0.6, 0.3]),
            comparisons.ExactMatch("year"),
        ],
        certain=[block_on("title", "year")],
        recall=0.9,
        training=[block_on("title"), block_on("year")],
        threshold=0.5,
    )


def persons(tables: list[pd.DataFrame]) -> Plan:
    tables[0]["full_name"] = tables[0].first_name + " " + tables[0].surname
    district = "substr(postcode_fake, 1, 3)"
    return Plan(
        blocking=[
            block_on("substr(first_name, 1, 3)", "substr(surname, 1, 4)"),
            *(block_on("dob", other) for other in ("surname", "first_name", "birth_place", district)),
            *(block_on(place, name) for place in ("postcode_fake", district) for name in ("first_name", "surname")),
            block_on("substr(first_name, 1, 2)", "substr(surname, 1, 2)", "substr(dob, 1, 4)"),
        ],
        comparisons=[
            comparisons.ForenameSurnameComparison(
                "first_name", "surname", forename_surname_concat_col_name="full_name"
            ),
            comparisons.DateOfBirthComparison("dob", input_is_string=True),
            comparisons.PostcodeComparison("postcode_fake"),
            comparisons.ExactMatch("birth_place").configure(term_frequency_adjustments=True),
            comparisons.ExactMatch("occupation").configure(term_frequency_adjustments=True),
        ],
        certain=[
            block_on("first_name", "surname", "dob"),
            block_on("substr(first_name, 1, 2)", "surname", "substr(postcode_fake, 1, 2)"),
            block_on("dob", "postcode_fake"),
        ],
        recall=0.6,
        training=[block_on("first_name", "surname"), block_on("dob")],
        threshold=0.95,
        random_pairs=5e6,
    )


PLANS = {"abt-buy": products, "dblp-acm": papers, "historical-50k": persons}


def main(folder: Path, out: Path) -> None:
    names = ["left", "right"] if folder.parent.name == "link" else ["records"]
    tables = [pd.read_csv(folder / f"{name}.csv", dtype=str) for name in names]
    plan, database = PLANS[folder.name](tables), DuckDBAPI()
    names = [f"{name}_id" for name in names]  # They become names in SQL, where "left" is reserved.
    settings = SettingsCreator(
        link_type="link_only" if len(names) == 2 else "dedupe_only",
        unique_id_column_name="id",
        blocking_rules_to_generate_predictions=plan.blocking,
        comparisons=plan.comparisons,
        retain_matching_columns=False,
    )
    registered = [
        database.register(table, dataset_display_name=name) for table, name in zip(tables, names, strict=True)
    ]
    linker = Linker(registered, settings)
    linker.training.estimate_probability_two_random_records_match(plan.certain, plan.recall)
    linker.training.estimate_u_using_random_sampling(plan.random_pairs, SEED)
    for rule in plan.training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)
    pairs = linker.inference.predict(plan.threshold)
    if len(names) == 1:
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, plan.threshold)
        clusters.as_pandas_dataframe().rename(columns={"cluster_id": "cluster"})[["id", "cluster"]].to_csv(out)
        return
    found = linker.clustering.cluster_using_single_best_links(pairs, names, plan.threshold).as_pandas_dataframe()
    sides = found.pivot(index="cluster_id", columns="source_dataset", values="id")
    sides.dropna().to_csv(out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
