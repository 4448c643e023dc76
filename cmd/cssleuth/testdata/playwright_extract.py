"""The script that rendered extraction is timed against.

Usage: playwright_extract.py CHROMIUM CONCURRENCY SELECTOR URLS.txt
"""

import asyncio
import json
import sys
from pathlib import Path

from playwright.async_api import async_playwright


async def main(chromium, concurrency, selector, urls):
    waiting = iter(Path(urls).read_text().split())
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        context = await browser.new_context(viewport={"width": 1280, "height": 900})

        async def work():
            page = await context.new_page()
            for url in waiting:
                await page.goto(url)
                await page.wait_for_selector(selector)
                values = await page.locator(selector).all_text_contents()
                print(json.dumps({"source": url, "status": "ok", "fields": {"value": values}}))

        await asyncio.gather(*(work() for _ in range(int(concurrency))))
        await browser.close()


asyncio.run(main(*sys.argv[1:]))
