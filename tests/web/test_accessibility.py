"""Every view, for someone with poor sight, a small phone or a screen reader."""

import pytest

from tests.web.browser import AXE, double_text_size
from tests.web.tour import settle_in, views

pytestmark = pytest.mark.slow

_OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
_FINDINGS = """async (options) => (await axe.run({...options, iframes: false})).violations
    .map(each => `${each.id} (${each.impact}): ${each.nodes[0].html}`)"""
_BROKEN_TIMES = r"""() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        for (const time of texts.currentNode.data.matchAll(/\d+:\d\d[ap]m/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, time.index);
            range.setEnd(texts.currentNode, time.index + time[0].length);
            const lines = new Set([...range.getClientRects()].map(box => box.top));
            if (lines.size > 1) broken.push(time[0]);
        }
    }
    return broken;
}"""


@pytest.mark.skipif(not AXE.exists(), reason="this needs axe-core, which .ci/run installs")
def test_axe_finds_nothing_in_any_view_light_or_dark(laptop, site, phone):
    found = {}
    for name in views(laptop, phone, *settle_in(laptop)):
        phone.evaluate(_OPEN_ALL)
        phone.evaluate(AXE.read_text(encoding="utf-8"))
        for scheme, options in {"light": {}, "dark": {"runOnly": ["color-contrast"]}}.items():
            phone.emulate_media(color_scheme=scheme)
            found[name, scheme] = phone.evaluate(_FINDINGS, options)

    assert {view: findings for view, findings in found.items() if findings} == {}


def test_at_320_px_with_text_doubled_nothing_overflows_and_no_time_breaks(laptop, site, phone):
    phone.set_viewport_size({"width": 320, "height": 640})
    for name in views(laptop, phone, *settle_in(laptop)):
        phone.evaluate(_OPEN_ALL)
        double_text_size(phone)

        width = phone.evaluate("document.documentElement.scrollWidth")
        assert (name, width, phone.evaluate(_BROKEN_TIMES)) == (name, 320, [])
