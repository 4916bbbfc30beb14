"""Rules that rewrite a number: its unit, its scale, its separators and its decimals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import islice, product
from statistics import median

from sudowoodo.repairing.rules.base import Rule
from sudowoodo.repairing.shapes import quoted

MOST_DIGITS = 24
LONGEST_UNIT = 4
SAME_SCALE = 2
STYLE_SAMPLE = 100
_EXACT = Context(prec=4 * MOST_DIGITS, rounding=ROUND_HALF_UP)
# A float prints 0.097 as 0.09699999999999999. Its first fourteen digits hold all that it knows.
_FLOAT = Context(prec=14)
_FLOAT_DECIMALS = 12
_AMOUNT = {
    point: re.compile(rf"(\D*?)(-?(?:\d{{1,3}}(?:[{group} ]\d{{3}})+|\d+)(?:\{point}\d+)?|-?\{point}\d+)(\D*)", re.A)
    for point, group in (".,", ",.")
}
# Powers of ten; minutes and months; pounds, inches, feet, miles, ounces, fluid ounces and gallons in metric units.
_RATIOS = "10 100 1000 1e6 1e9 60 12 0.45359237 2.54 0.3048 1.609344 28.349523 29.57353 3.785412"
FACTORS = [factor for ratio in map(Decimal, _RATIOS.split()) for factor in (ratio, 1 / ratio)]
_HOURS_AND_MINUTES = re.compile(r"(\d{1,4}) ?h[a-z]*\.?,? ?(\d{1,2}) ?(?:m[a-z]*\.?)?", re.I)


@dataclass(frozen=True)
class Amount:
    prefix: str
    number: Decimal
    suffix: str
    digits: str = field(repr=False)

    @property
    def unit(self) -> str:
        return re.sub(r"[\s.]", "", self.prefix + self.suffix).lower()


def read_amount(value: str, point: str = ".") -> Amount | None:
    """The one number in a value, with the text around it.

    >>> read_amount("$1,200.50 net")
    Amount(prefix='$', number=Decimal('1200.50'), suffix=' net')
    """
    if time := _HOURS_AND_MINUTES.fullmatch(value):
        minutes = 60 * int(time.group(1)) + int(time.group(2))
        return Amount("", Decimal(minutes), " min", str(minutes))
    found = _AMOUNT[point].fullmatch(value)
    if not found or len(found.group(2)) > MOST_DIGITS:
        return None
    prefix, digits, suffix = found.groups()
    number = Decimal(re.sub(rf"[^\d{point}-]", "", digits).replace(",", "."))
    is_float = len(digits.partition(point)[2]) > _FLOAT_DECIMALS
    return Amount(prefix, _FLOAT.plus(number) if is_float else number, suffix, digits)


@dataclass(frozen=True)
class Style:
    """How a number is written. With `decimals` None it has as many as it needs, and at least `fewest`."""

    prefix: str = ""
    suffix: str = ""
    decimals: int | None = None
    fewest: int = 0
    grouped: bool = False

    def write(self, number: Decimal) -> str:
        needed = -int(number.normalize(_EXACT).as_tuple().exponent)
        decimals = max(needed, self.fewest) if self.decimals is None else self.decimals
        rounded = number.quantize(Decimal(10) ** -decimals, context=_EXACT)
        return f"{self.prefix}{rounded:{',' if self.grouped else ''}f}{self.suffix}"


@dataclass(frozen=True)
class Renumber(Rule):
    """Read the number, multiply it and write it in a style. It applies to values in one of `units`."""

    units: frozenset[str]
    point: str
    factor: Decimal
    style: Style

    def apply(self, value: str, beside: str) -> str:
        amount = read_amount(value, self.point)
        if amount is None or amount.unit not in self.units:
            return value
        return self.style.write(amount.number * self.factor)

    def title(self, value: str) -> str:
        amount = read_amount(value, self.point)
        around = amount.prefix + amount.suffix if amount else ""
        if self.factor != 1:
            return f"multiply {quoted(around.strip()) + ' ' if around else ''}by {float(self.factor):.6g}"
        if around.strip() and not self.style.prefix + self.style.suffix:
            return f"remove {quoted(around)}"
        return f"write numbers like {quoted(self.style.write(Decimal(1250)))}"

    @property
    def doubt(self) -> float:
        return 0.3 if self.factor == 1 else 0.5


class Units:
    """The units in a column, and the numbers that each goes with."""

    def __init__(self, values: list[str]) -> None:
        self._amounts: dict[str, dict[str, Amount]] = {}
        for value in values:
            if amount := read_amount(value):
                self._amounts.setdefault(amount.unit, {})[value] = amount
        self._medians = {
            unit: median(abs(amount.number) for amount in amounts.values()) for unit, amounts in self._amounts.items()
        }

    def like(self, unit: str) -> frozenset[str]:
        """The spellings of a unit: "oz", "ounce" and "oz can" start alike and measure alike, "lb" does not."""
        size = self._medians.get(unit, 0)
        return frozenset([unit]) | {
            other
            for other, middle in self._medians.items()
            if unit and other[:1] == unit[:1] and middle <= size * SAME_SCALE and size <= middle * SAME_SCALE
        }

    def written_in(self, style: Style, unit: str) -> int:
        """How many of a sample of the column's values in this unit keep to the style."""
        sample = islice(self._amounts.get(unit, {}).items(), STYLE_SAMPLE)
        return sum(style.write(amount.number) == value for value, amount in sample)


def number_rules(old: str, new: str, units: Units) -> Iterator[Rule]:
    """The rules that turn the number in `old` into that in `new`, those in the column's own style first."""
    target = read_amount(new)
    if target is None or len(target.unit) > 2 * LONGEST_UNIT:
        return
    shown = len(target.digits.partition(".")[2])
    styles = [
        Style(target.prefix, target.suffix, decimals, fewest, grouped)
        for decimals, fewest in ((None, 0), (None, shown), (shown, 0))
        for grouped in (False, True)
    ]
    styles.sort(key=lambda style: -units.written_in(style, target.unit))
    for point in _AMOUNT:
        source = read_amount(old, point)
        # Where both have long text around the number, it is a name or an address.
        if source is None or (source.unit != target.unit and min(len(source.unit), len(target.unit)) > LONGEST_UNIT):
            continue
        for factor, style in product([Decimal(1), *FACTORS], styles):
            # Under one unit, a number that only rounds to the right one is a wrong number, not a conversion.
            by_luck = factor != 1 and source.unit == target.unit and source.number * factor != target.number
            if style.write(source.number * factor) == new and not by_luck:
                yield Renumber(units.like(source.unit), point, factor, style)
                if factor == 1:
                    yield Renumber(units.like(source.unit) | {target.unit}, point, factor, style)
