"""The app's entry point: sign-in, then navigation. Run it with `sudowoodo`."""

import streamlit as st
from starlette.middleware import Middleware

from sudowoodo.ui import access, navigation, notices

SIDEBAR_WIDTH = 250


def main() -> None:
    st.set_page_config(page_title="Sudowoodo", page_icon="🌳", layout="wide", initial_sidebar_state=SIDEBAR_WIDTH)
    page = navigation.requested_page()
    access.require_sign_in()
    with notices.errors():
        navigation.show(page)


# Given a function, Streamlit leaves pages/ alone. Given this file, it would run a deep link without the sign-in.
app = st.App(main, middleware=[Middleware(access.OwnHostOnly)], on_script_error=notices.show_error)
