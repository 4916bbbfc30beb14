"""Who may use the app: anyone at this computer, and from elsewhere only members of the team who have signed in."""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class OwnHostOnly(TrustedHostMiddleware):
    """Turns away requests made under another name or by another site's page.

    Streamlit checks the name on its websocket only, and lets in any page that is served from this computer.
    """

    def __init__(self, app: ASGIApp) -> None:
        super().__init__(app, allowed_hosts=st.get_option("server.allowedHosts"), www_redirect=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            await PlainTextResponse("Invalid origin", status_code=403)(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)


def serves_a_team() -> bool:
    """Whether the app can be reached from another computer, directly or through a proxy."""
    return not {st.get_option("server.address"), *st.get_option("server.allowedHosts")} <= LOOPBACK


def require_sign_in() -> None:
    if not serves_a_team():
        return
    secrets = st.secrets if st.secrets.load_if_toml_exists() else {}
    members = secrets.get("team", {}).get("members")
    if "auth" not in secrets or not isinstance(members, list):
        st.error(
            "This app is open to other computers, so it needs sign-in, which is not set up. Whoever runs it must add "
            "`[auth]` and the `[team]` `members` to `.streamlit/secrets.toml`."
        )
    elif not st.user.get("is_logged_in"):
        st.title("Sudowoodo")
        st.button("Sign in", on_click=st.login, type="primary")
    elif _is_member(members):
        return
    else:
        st.error("This account is not a member of the team. Ask whoever runs the app to add it.")
        st.button("Sign out", on_click=st.logout)
    st.stop()


def _is_member(patterns: list[str]) -> bool:
    email = str(st.user.get("email", "")).lower()
    return st.user.get("email_verified") is not False and any(fnmatchcase(email, one.lower()) for one in patterns)
