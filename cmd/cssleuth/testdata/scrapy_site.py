"""Walks a shop's list and opens each item, as a Scrapy user would write it: START CONCURRENCY OUT."""

import sys

import scrapy
from scrapy.crawler import CrawlerProcess

start, concurrency, out = sys.argv[1:]


class Shop(scrapy.Spider):
    name = "shop"
    start_urls = (start,)

    def parse(self, response):
        # The next page goes first, so that the list does not wait for its items.
        yield from response.follow_all(css="a[rel=next]", priority=1)
        for row in response.css(".product"):
            name = row.css("h2 a::text").get()
            yield response.follow(row.css("h2 a")[0], self.item, cb_kwargs={"name": name})

    def item(self, response, name):
        yield {"name": name, "sku": response.css(".sku::text").get()}


process = CrawlerProcess({
    "CONCURRENT_REQUESTS": int(concurrency),
    "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
    "DOWNLOAD_DELAY": 0,
    "FEEDS": {out: {"format": "jsonlines", "overwrite": True}},
    "LOG_LEVEL": "ERROR",
    "ROBOTSTXT_OBEY": True,
    "TELNETCONSOLE_ENABLED": False,
})
process.crawl(Shop)
process.start()
