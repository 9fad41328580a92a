import pytest

from tests.web.browser import CHROMIUM, ServedSite, chromium


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("this needs chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    yield page
    page.close()


@pytest.fixture
def site(laptop):
    with ServedSite(laptop) as site:
        yield site
