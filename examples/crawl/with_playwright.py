"""Crawl with Playwright, which records a HAR, and verify the result against it."""

import shutil
import sys

from local_site import local_site
from playwright.sync_api import sync_playwright

import fetchproof

teas = []
with local_site() as url, sync_playwright() as playwright:
    # With no chromium on PATH, Playwright uses the one from `playwright install chromium`.
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    context = browser.new_context(record_har_path="crawl.har")
    page = context.new_page()
    page.goto(url)
    while True:
        for tea in page.locator(".tea").all():
            teas.append({"name": tea.locator("h2").inner_text(), "price": tea.locator(".price").inner_text()})
        if not page.locator("a[rel=next]").count():
            break
        page.locator("a[rel=next]").click()
        page.wait_for_load_state()
    context.close()  # The HAR is written here.

result = fetchproof.verify(teas, ["crawl.har"])
print(result.counts)
sys.exit(0 if result.ok else 1)
