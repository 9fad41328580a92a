"""GitHub's issue search and /user."""

from datetime import datetime

from tests.fakes.server import FakeServer, json_response


class FakeGitHub(FakeServer):
    """One account, `login`, whose token is `token`. Change the token to expire the old one."""

    def __init__(self):
        self.token = "ghp_token_for_tests"
        self.login = "octocat"
        self.rate_limited = False
        self.incomplete = False
        self.queries = []
        self._pulls = []

    def pull_request(
        self, repo, number, title, *, author=None, reviewers=(), created="2027-01-01T12:00Z", **more
    ):
        """Add an open one, by default the account's own. The result may be changed later."""
        pull = {
            "number": number,
            "title": title,
            "state": "open",
            "draft": False,
            "comments": 0,
            "user": {"login": author or self.login},
            "html_url": f"https://github.com/{repo}/pull/{number}",
            "repository_url": f"https://api.github.com/repos/{repo}",
            "created_at": created,
            "updated_at": created,
        } | more
        self._pulls.append((pull, repo, reviewers))
        return pull

    def handle(self, request):
        if not request.headers.get("User-Agent"):
            return json_response({"message": "Request forbidden by administrative rules"}, 403)
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return json_response({"message": "Bad credentials"}, 401)
        if self.rate_limited:
            return json_response({"message": "API rate limit exceeded"}, 403, {"retry-after": "60"})
        if (request.method, request.path) == ("GET", "/user"):
            return json_response({"login": self.login})
        if (request.method, request.path) == ("GET", "/search/issues"):
            return self._search(request.args)
        return json_response({"message": "Not Found"}, 404)

    def _search(self, query):
        self.queries.append(query["q"])
        terms = query["q"].replace("@me", self.login).split()
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        repos = {f"repo:{repo}" for _, repo, _ in self._pulls}
        if not {"is:pr", "is:pull-request", "is:issue"} & set(terms):
            return _invalid("Query must include 'is:issue' or 'is:pull-request'")
        if any(term.startswith("repo:") and term not in repos for term in terms):
            return _invalid("The listed users and repositories cannot be searched")
        if size * page > 1000:
            return _invalid("Only the first 1000 search results are available")
        found = [each[0] for each in self._pulls if all(_matches(term, *each) for term in terms)]
        items = found[size * (page - 1) : size * page]
        return json_response(
            {"total_count": len(found), "incomplete_results": self.incomplete, "items": items}
        )


def _matches(term, pull, repo, reviewers):
    if term.startswith("created:<"):
        cutoff = datetime.fromisoformat(term.removeprefix("created:<"))
        return datetime.fromisoformat(pull["created_at"]) < cutoff
    return term in {
        "is:pr",
        "is:pull-request",
        "archived:false",
        f"is:{pull['state']}",
        f"repo:{repo}",
        f"author:{pull['user']['login']}",
        *(f"review-requested:{login}" for login in reviewers),
        *pull["title"].split(),
    }


def _invalid(message):
    return json_response({"message": "Validation Failed", "errors": [{"message": message}]}, 422)
