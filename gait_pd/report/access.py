"""Who may use the operator's page: this machine's browser, or whoever has the token. Never another site."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, abort, redirect, request
from werkzeug.wrappers import Response

from gait_pd.errors import InputError

MIN_TOKEN_LENGTH = 16
_COOKIE = "gait_pd_token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_token(host: str, token: str) -> None:
    if (token or not is_loopback(host)) and len(token) < MIN_TOKEN_LENGTH:
        raise InputError(f"listening on {host} needs a token of {MIN_TOKEN_LENGTH} or more characters in GAIT_PD_TOKEN")


def guard(app: Flask, token: str) -> None:
    def is_token(text: str) -> bool:
        return hmac.compare_digest(text.encode(), token.encode())

    @app.before_request
    def admit() -> Response | None:
        site, mode = request.headers.get("Sec-Fetch-Site", "none"), request.headers.get("Sec-Fetch-Mode")
        link_to_start = (request.method, request.path, mode) == ("GET", "/", "navigate")
        foreign_origin = request.origin is not None and urlsplit(request.origin).netloc != request.host
        if foreign_origin or (site not in ("same-origin", "none") and not link_to_start):
            abort(403, "Other sites may not use this page.")
        if not token:
            # A site whose own name has been pointed at this machine counts as the same origin.
            if not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
                abort(403, "Open this page as localhost.")
        elif is_token(request.args.get("token", "")):
            response = redirect("/")
            response.set_cookie(_COOKIE, token, max_age=365 * 86400, httponly=True, samesite="Lax")
            return response
        elif not is_token(request.cookies.get(_COOKIE, "")):
            abort(401, "Add ?token= and this device's token to the address.")
        return None

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
