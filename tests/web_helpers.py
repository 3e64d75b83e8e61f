"""Reading the explorer's pages, as parsed by lxml."""

from urllib.parse import parse_qs, urlsplit

CHAIN = "/chain?from=s006&to=s139"


def texts(page, path):
    return [" ".join(node.text_content().split()) for node in page.xpath(path)]


def story_ids(page, within):
    """The stories whose headlines stand in the elements that the path `within` finds."""
    links = page.xpath(f"{within}//h3/a[starts-with(@href, '/story?')]/@href")
    return [parse_qs(urlsplit(link).query)["id"][0] for link in links]


def steps(page):
    return story_ids(page, "//ol[@class='steps']")


def listed(page):
    return story_ids(page, "//ol[@class='rows']")


def every_page(reader, address):
    page = reader.page(address)
    yield page
    while page.xpath("//a[@rel='next']"):
        yield (page := reader.follow(page, "Next"))
