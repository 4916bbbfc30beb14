"""Match records, repair cells and discover column types, with few labels or none."""

from sudowoodo.errors import InputError
from sudowoodo.threads import set_passive_wait_policy
lazy from sudowoodo.columns.api import discover_types
lazy from sudowoodo.columns.finder import TypeFinder
lazy from sudowoodo.encoding.recipe import Recipe
lazy from sudowoodo.finetuning.deeper import train_deeper
lazy from sudowoodo.finetuning.presets import preset
lazy from sudowoodo.matching.api import dedupe, link
lazy from sudowoodo.matching.fields import Field
lazy from sudowoodo.matching.matcher import Matcher
lazy from sudowoodo.matching.rules.rule import Rule
lazy from sudowoodo.project.matching import load_matcher
lazy from sudowoodo.repairing.api import repair
lazy from sudowoodo.repairing.repairer import Repairer
lazy from sudowoodo.tables.read import read_table

__version__ = "0.2.0"
__all__ = [
    "Field",
    "InputError",
    "Matcher",
    "Recipe",
    "Repairer",
    "Rule",
    "TypeFinder",
    "dedupe",
    "discover_types",
    "link",
    "load_matcher",
    "preset",
    "read_table",
    "repair",
    "train_deeper",
]

set_passive_wait_policy()
