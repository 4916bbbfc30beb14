"""Errors in plain words, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sudowoodo.errors import InputError
from sudowoodo.ui.text import plain


@contextmanager
def errors() -> Iterator[None]:
    """Show bad input or a failing disk where it happened, and go on with the rest of the page."""
    try:
        yield
    except (InputError, OSError) as error:
        show_error(error)


def show_error(error: Exception) -> bool:
    """Also Streamlit's handler of last resort, to which True means that nothing more need be shown."""
    if isinstance(error, InputError | OSError):
        st.error(plain(error), icon=":material/error:")
    else:
        st.error(
            "Something went wrong in Sudowoodo. Your saved work is safe: reload the page to go on. "
            "The details are in the terminal where the app was started.",
            icon=":material/error:",
        )
    return True
