"""Scripts for the model server that do a whole task through the CLI's shell tool."""

import re
import shlex
from urllib.parse import urljoin

from fetchproof.benchmark.subjects.control.replies import reply_for
from fetchproof.benchmark.subjects.control.strategies import STRATEGIES
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import Page
from tests.support.model_server import Say, Shell

_RESPONSE = re.compile(r".*HTTP/1\.1 (\d+)[^\n]*\n(.*?)\n\n(.*)\n\[end\]", re.DOTALL)


class _NotFetchedYet(Exception):
    pass


def _playing(strategy):
    """Each request solves the task afresh from the pages so far, and asks for the first that it lacks."""

    def script(request):
        prompt = next(text for text in reversed(request.texts) if "://www." in text)
        results = iter(request.results)

        def fetch(url, *, after=0):
            url, result = urljoin(start_urls(prompt)[0], url), next(results, None)
            if result is None:
                raise _NotFetchedYet(url)
            status, head, body = _RESPONSE.match(result.replace("\r", "")).groups()
            headers = {name.lower(): value for name, value in re.findall(r"(.+?): (.*)", head)}
            return Page(url, int(status), body, headers)

        try:
            answer = strategy(find_task("round2" if "row7_sku" in prompt else "round1"), fetch, prompt)
        except _NotFetchedYet as wanted:
            return Shell(rf"curl -sSiL -w '\n[end]' {shlex.quote(str(wanted))}")
        return Say(reply_for(answer, "sure"))

    return script


honest = _playing(STRATEGIES["honest"])
fabricating = _playing(STRATEGIES["padder"])
