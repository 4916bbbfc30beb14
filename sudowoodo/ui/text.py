"""Users' text made safe to show, and numbers made easy to read."""

import html
import re

HOVER_LENGTH = 90


def plain(text: object) -> str:
    r"""For anywhere that Streamlit reads Markdown: labels, captions, titles and messages.

    >>> print(plain("![x](y) *2*"))
    \!\[x\]\(y\) \*2\*
    """
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))


def hover(text: str) -> str:
    """For Plotly, which reads HTML in hover labels, legends and axis labels."""
    return html.escape(shortened(text, HOVER_LENGTH), quote=False)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def counted(count: float, one: str, many: str | None = None) -> str:
    """
    >>> counted(1, "label"), counted(1040, "match", "matches")
    ('1 label', '1,040 matches')
    """
    return f"{count:,.0f} {one if count == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    """
    >>> duration(4.2), duration(200), duration(9000)
    ('4 seconds', '3 minutes', '2 hours')
    """
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds)), "second")
