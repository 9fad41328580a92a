import pytest

from tests.fakes.github import FakeGitHub
from tests.integrations.reading import connection, data, request
from tickler.agent.tool import SourceError, ToolError
from tickler.integrations.sources import Sources


@pytest.fixture
def github():
    with FakeGitHub() as github:
        yield github


@pytest.fixture
def run(github):
    account = connection("github", github.token)
    with request(Sources(github_url=github.url), connections=[account]) as run:
        yield run


def test_my_pull_requests_come_with_those_i_am_asked_to_review(github, run):
    github.pull_request("acme/api", 1, "Add retries", draft=True)
    github.pull_request("acme/api", 2, "Old", state="closed")
    github.pull_request("acme/web", 3, "Fix\nlogin", author="hubot", reviewers=["octocat"])
    github.pull_request("acme/web", 4, "Not mine", author="hubot")
    facts = "3d old, updated Fri 1 Jan 2027 07:00, comments: 0"
    assert data(run.call("get_pull_requests")) == [
        "Your open pull requests:",
        f"acme/api#1 Add retries (draft, by octocat, {facts}) https://github.com/acme/api/pull/1",
        "Waiting for your review:",
        f"acme/web#3 Fix login (open, by hubot, {facts}) https://github.com/acme/web/pull/3",
    ]


def test_search_works_out_how_long_a_pull_request_has_waited(github, run):
    github.pull_request("acme/api", 1, "Over", created="2027-01-02T12:59Z")
    github.pull_request("acme/api", 2, "Under", created="2027-01-02T13:01Z")
    [line] = data(run.call("search_github", query="repo:acme/api is:pr", older_than_days=2))
    assert line.startswith("acme/api#1 Over")


def test_a_long_list_says_where_the_rest_is(github, run):
    for number in range(60):
        github.pull_request("acme/api", number, "Bump")
    assert "60 in all" in run.call("get_pull_requests")
    last = run.call("search_github", query="is:pr", page=2)
    assert len(data(last)) == 10 and "in all" not in last


def test_a_search_that_github_cut_short_is_reported(github, run):
    github.incomplete = True
    run.call("get_pull_requests")
    assert [each.source for each in run.reading.unread] == ["all of GitHub's results"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"token": "renewed"}, "expired"),
        ({"rate_limited": True}, "limiting"),
        ({}, "cannot see it"),
    ],
)
def test_a_failure_names_its_cause(github, run, fault, cause):
    vars(github).update(fault)
    with pytest.raises(SourceError, match=f"Could not read GitHub: .*{cause}"):
        run.call("search_github", query="is:pr repo:acme/hidden")


def test_a_bad_query_is_the_models_to_mend(run):
    with pytest.raises(ToolError, match="is:pr") as failure:
        run.call("search_github", query="retries")
    assert not isinstance(failure.value, SourceError)


def test_a_link_in_the_models_own_query_does_not_become_one_that_a_tool_gave(github, run):
    link = f"{github.url}/?private"
    for number in range(51):
        github.pull_request("acme/api", number, "x" * 100 + f" {link}")
    assert link in run.call("search_github", query=f"is:pr {link}")
    with pytest.raises(ToolError, match="Private data"):
        run.call("fetch_page", url=link)
