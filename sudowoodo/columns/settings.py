"""The column task's defaults and choices. Light to import, for the command's help and the app's first screen."""

from sudowoodo.encoding.recipe import DEFAULT_TRANSFORMER, Recipe
from sudowoodo.errors import InputError, some_of

RECIPE = Recipe(encoder=DEFAULT_TRANSFORMER, augmentations=("cell_shuffle", "token_del"), mined_positives=False)
AVERAGE, COMPONENTS = LINKAGES = ("average", "components")
MOST_DETAIL = 5
MOST_COLUMNS = 100_000


def check_settings(detail: float, linkage: str) -> None:
    if not -MOST_DETAIL <= detail <= MOST_DETAIL:
        raise InputError(f"the detail must be from -{MOST_DETAIL} (coarse) to {MOST_DETAIL} (fine), not {detail}")
    if linkage not in LINKAGES:
        raise InputError(f"the linkage must be one of {some_of(LINKAGES)}, not {linkage!r}")


def check_count(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(f"the tables have more than {MOST_COLUMNS:,} columns, which is the limit; give fewer at once")
