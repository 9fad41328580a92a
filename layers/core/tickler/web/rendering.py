"""Templates, and the headers that keep a page private."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from werkzeug.wrappers import Response

from tickler.recurrence.formatting import say_time
from tickler.web.forms import SNOOZE_MINUTES
from tickler.wording.jobs import names
from tickler.wording.text import counted

_STYLE = (files("tickler.web") / "templates" / "style.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_LOCKED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
# No policy stops a page from navigating itself away, with whatever it knows in the address. So a
# generated page is framed: it inherits this policy, which lets the frame go nowhere. The
# frame has no origin, and a policy of its own takes away the requests that its parent may make.
_SANDBOX = (
    f"sandbox allow-scripts allow-same-origin; {_LOCKED}; form-action 'none'; connect-src 'self'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; font-src data:"
)
_PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Robots-Tag": "noindex, nofollow",
}

_templates = Environment(
    loader=PackageLoader("tickler.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    style=Markup(_STYLE), counted=counted, names=names, snooze_minutes=SNOOZE_MINUTES
)
_templates.filters.update(
    clock=say_time,
    sentence=lambda text: text[:1].upper() + text[1:],
    per_cent=lambda number: f"{number:.2f}%",
)


def page(template: str, status: int = 200, forms_lead_to: str = "", **values: object) -> Response:
    """A page of our own, with no script. `forms_lead_to` is a site that a form may redirect to."""
    policy = (
        f"{_LOCKED}; style-src 'sha256-{_STYLE_HASH}'; img-src data:; "
        f"form-action 'self' {forms_lead_to}"
    )
    return _html(template, status, policy.strip(), values)


def sandboxed(template: str, **values: object) -> Response:
    return _html(template, 200, _SANDBOX, values)


def message(status: int, heading: str, text: str) -> Response:
    return page("message.html", status, heading=heading, text=text)


def text(body: str) -> Response:
    return Response(body, headers=_PRIVATE)


def csv(body: str, filename: str) -> Response:
    attachment = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return Response(body, headers=_PRIVATE | attachment, mimetype="text/csv")


def see_other(location: str) -> Response:
    return Response(status=303, headers=_PRIVATE | {"Location": location})


def _html(template: str, status: int, policy: str, values: dict[str, object]) -> Response:
    body = _templates.get_template(template).render(values)
    headers = _PRIVATE | {"Content-Security-Policy": policy}
    return Response(body, status, headers, mimetype="text/html")
