"""Crawl with Scrapy, keep each response in a WARC, and verify the feed against it."""

import json
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from local_site import local_site
from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response
from warcio import StatusAndHeaders, WARCWriter

import fetchproof


class Teas(Spider):
    name = "teas"
    warc: WARCWriter

    def parse(self, response: Response) -> Iterator[dict[str, str | None] | Request]:
        self.keep(response)
        for tea in response.css(".tea"):
            yield {"name": tea.css("h2::text").get(), "price": tea.css(".price::text").get()}
        yield from response.follow_all(css="a[rel=next]")

    def keep(self, response: Response) -> None:
        # Scrapy has unpacked the body already, so of the headers only its type still holds.
        content_type = (response.headers.get("Content-Type") or b"").decode()
        headers = StatusAndHeaders(str(response.status), [("Content-Type", content_type)], "HTTP/1.1")
        body = BytesIO(response.body)
        self.warc.write_record(self.warc.create_warc_record(response.url, "response", body, http_headers=headers))


with local_site() as url, Path("crawl.warc.gz").open("wb") as capture:
    feed = {"teas.json": {"format": "json", "overwrite": True}}
    # With cookies on, Scrapy may download the public suffix list, and this example should need no network.
    offline = {"COOKIES_ENABLED": False, "TELNETCONSOLE_ENABLED": False}
    process = CrawlerProcess({"FEEDS": feed, "LOG_LEVEL": "WARNING", **offline})
    process.crawl(Teas, start_urls=[url], warc=WARCWriter(capture))
    process.start()

result = fetchproof.verify(json.loads(Path("teas.json").read_bytes()), ["crawl.warc.gz"])
print(result.counts)
sys.exit(0 if result.ok else 1)
