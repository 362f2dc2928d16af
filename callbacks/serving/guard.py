"""Who may talk to the server, and what its pages may do."""

import hashlib
import ipaddress
import secrets
from urllib.parse import urlencode, urlsplit

from dash import Dash
from flask import g, redirect, request
from werkzeug.wrappers import Response

HEALTH_PATH = "/healthz"
VISITOR_COOKIE = "corrset-visitor"
COOKIE_SECONDS = 30 * 24 * 3600
# Callbacks carry a view and nothing else; the upload route raises this for itself.
REQUEST_BYTES = 2**20
NEEDS_TOKEN = (
    "This corrset server needs its access token. Open the link that it printed when it started, "
    "then come back to this address."
)


def register(app: Dash, token: str | None) -> None:
    """Guard every route. Call this last, because the policy lists the page's inline scripts."""
    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    headers = {
        "Content-Security-Policy": (
            f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
            "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
            "font-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
        ),
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "same-origin",
    }

    def admit() -> Response | None:
        if token is None and not _names_loopback(request.host):
            return _refusal("This server answers only to localhost and loopback addresses.", 400)
        if request.method not in ("GET", "HEAD") and _comes_from_another_site():
            return _refusal("Requests from other sites are refused.", 403)
        if request.content_encoding:
            return _refusal("Compressed requests are refused.", 415)
        if token is None or request.path == HEALTH_PATH:
            return None
        return _check_token(token)

    def finish(response: Response) -> Response:
        response.headers.update(headers)
        if VISITOR_COOKIE not in request.cookies and response.status_code < 400:
            _set_cookie(response, VISITOR_COOKIE, visitor())
        return response

    # Ahead of Dash's own hooks, which would otherwise work for a refused request.
    server.before_request_funcs.setdefault(None, []).insert(0, admit)
    server.after_request(finish)


def visitor() -> str:
    """A secret that stands for this browser, and owns its uploads."""
    if "visitor" not in g:
        g.visitor = request.cookies.get(VISITOR_COOKIE) or secrets.token_urlsafe(24)
    return str(g.visitor)


def _names_loopback(host: str) -> bool:
    """A foreign name that resolves to loopback is how another site would read this one."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _comes_from_another_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    return request.origin is not None and request.origin.partition("://")[2] != request.host


def _check_token(token: str) -> Response | None:
    # Cookies ignore the port, so two servers on one host need a cookie each.
    cookie = "corrset-" + hashlib.sha256(request.host.encode()).hexdigest()[:8]

    def matches(offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), token.encode())

    if request.path == "/" and matches(request.args.get("token")):
        # Move the token out of the address bar, from where it would end up in copied links.
        rest = [pair for pair in request.args.items(multi=True) if pair[0] != "token"]
        response = redirect(f"/?{urlencode(rest)}" if rest else "/")
        _set_cookie(response, cookie, token)
        return response
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if matches(request.cookies.get(cookie)) or matches(bearer):
        return None
    return _refusal(NEEDS_TOKEN, 403)


def _set_cookie(response: Response, name: str, value: str) -> None:
    response.set_cookie(name, value, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")


def _refusal(reason: str, status: int) -> Response:
    return Response(reason, status, mimetype="text/plain")
