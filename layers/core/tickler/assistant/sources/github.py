"""Pull requests and issues."""

from datetime import UTC, timedelta
from typing import Annotated

from pydantic import Field

from tickler.assistant.sources.dates import format_moment
from tickler.assistant.sources.read_log import ReadLog
from tickler.assistant.sources.scope import ReadScope
from tickler.integrations.github import LAST_PAGE, PAGE_SIZE, GitHub, Issue
from tickler.integrations.text import one_line

_MINE = {
    "Your open pull requests": "is:pr is:open author:@me archived:false",
    "Waiting for your review": "is:pr is:open review-requested:@me archived:false",
}


class GitHubTools:
    def __init__(self, github: GitHub, scope: ReadScope, read_log: ReadLog) -> None:
        self._github = github
        self._scope = scope
        self._read_log = read_log

    def get_pull_requests(self) -> str:
        """List the person's open GitHub pull requests, and those that wait for their review.

        To tell what is new, compare each reference and its updated time with what you noted.
        """
        lines, notes = [], []
        for heading, query in _MINE.items():
            found, note = self._search(query, page=1)
            lines += [f"{heading}:", *found]
            notes.append(note)
        return self._read_log.wrap_result("\n".join(lines), private=True, note=" ".join(notes))

    def search_github(
        self,
        query: Annotated[str, Field(min_length=1, max_length=500)],
        older_than_days: Annotated[float, Field(ge=0, le=10_000)] = 0,
        page: Annotated[int, Field(ge=1, le=LAST_PAGE)] = 1,
    ) -> str:
        """Search GitHub's pull requests or issues, most recently updated first.

        query is in GitHub's search syntax and needs is:pr or is:issue, as in
        "repo:acme/api is:pr is:open review:required". status:failure finds failing checks.
        older_than_days keeps only those opened longer ago than that.
        """
        if older_than_days:
            cutoff = self._scope.now.astimezone(UTC) - timedelta(days=older_than_days)
            query = f"{query} created:<{cutoff:%Y-%m-%dT%H:%M:%SZ}"
        lines, note = self._search(query, page)
        return self._read_log.wrap_result("\n".join(lines), private=True, note=note)

    def _search(self, query: str, page: int) -> tuple[list[str], str]:
        with self._read_log.reading("GitHub"):
            results = self._github.search(query, page)
        notes = []
        if results.total_count > page * PAGE_SIZE:
            notes.append(
                f"There are {results.total_count} in all for {query!r}; "
                f"search_github has more on page {page + 1}."
            )
        if results.incomplete_results:
            reason = "its search timed out, so some results may be missing."
            self._read_log.could_not_read("all of GitHub's results", reason)
        return [self._describe(item) for item in results.items] or ["None."], " ".join(notes)

    def _describe(self, item: Issue) -> str:
        age = max(0, (self._scope.now - item.created_at).days)
        facts = [
            "draft" if item.draft and item.state == "open" else item.state,
            f"by {item.user.login if item.user else 'a deleted account'}",
            f"{age}d old",
            f"updated {format_moment(item.updated_at, self._scope.zone)}",
            f"comments: {item.comments}",
        ]
        return f"{item.reference} {one_line(item.title, 100)} ({', '.join(facts)}) {item.html_url}"
