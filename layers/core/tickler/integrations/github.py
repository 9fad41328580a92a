"""Read-only GitHub, with a person's own token."""

from typing import Any

from pydantic import AwareDatetime

from tickler.domain.value import Value
from tickler.integrations.errors import BadQuery, IntegrationError
from tickler.integrations.http import HttpResponse, call_api
from tickler.integrations.sources import Sources
from tickler.integrations.timeouts import TimeLeft

API_URL = "https://api.github.com"
PAGE_SIZE = 50
LAST_PAGE = 1000 // PAGE_SIZE  # GitHub serves no more of one search.


class Account(Value):
    login: str


class Issue(Value):
    """A pull request or an issue."""

    title: str
    number: int
    html_url: str
    repository_url: str
    state: str
    draft: bool | None = None
    user: Account | None = None
    comments: int = 0
    created_at: AwareDatetime
    updated_at: AwareDatetime

    @property
    def reference(self) -> str:
        return f"{self.repository_url.partition('/repos/')[2]}#{self.number}"


class Results(Value):
    total_count: int
    incomplete_results: bool = False
    items: tuple[Issue, ...]


class GitHub:
    def __init__(self, sources: Sources, token: str, time_left: TimeLeft) -> None:
        self._base = (sources.github_url or API_URL).rstrip("/")
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
        }
        self._time_left = time_left

    def login(self) -> str:
        return self._get("/user").parse(Account).login

    def search(self, query: str, page: int = 1) -> Results:
        response = self._get(
            "/search/issues", q=query, sort="updated", per_page=PAGE_SIZE, page=page
        )
        if response.status == 422 and b"cannot be searched" in response.body:
            raise IntegrationError(
                "that repository or user does not exist, or your token cannot see it. "
                "Check the name and the token's access."
            )
        if response.status == 422:
            raise BadQuery(
                "GitHub refused the query. It needs is:pr or is:issue, valid qualifiers, "
                "and at most 256 characters of search words."
            )
        return response.parse(Results)

    def _get(self, path: str, **query: Any) -> HttpResponse:
        url = self._base + path
        response = call_api("GET", url, self._time_left, headers=self._headers, params=query)
        if response.status == 401:
            raise IntegrationError(
                'the token has expired or is not valid. Text "connect" to add a new one.'
            )
        if response.status == 403 and b"rate limit" in response.body:
            raise response.throttled("GitHub is limiting requests. Try again in a few minutes.")
        if response.status == 403:
            raise IntegrationError(
                "the token lacks access. Let it read pull requests and issues, and authorise it "
                "for your organisation."
            )
        return response
