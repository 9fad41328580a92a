"""A stand-in for a model that keeps a watch: it reads, then reports or stays silent."""

from tests.fakes.anthropic import calls, says, together, tool_results


def watches(*reads, news="On sale", **silence):
    """Makes the reads together, and reports `news` if a result has it. For `model.always`."""

    def reply(request):
        results = tool_results(request)
        if not results:
            return together(*reads)
        if any(news in result for result in results):
            return says(news)
        return calls("stay_silent", reason="not yet", **silence)

    return reply


def fetch(url, **more):
    return calls("fetch_page", url=url, **more)
