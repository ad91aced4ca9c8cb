"""The manual's links lead somewhere, and the citation is this release's."""

from urllib.parse import unquote, urlsplit

import yaml

import ludarium
from manual.pages import PAGES, ROOT, anchors, every_page, links, text_of


def targets(page):
    """The file and the anchor of each relative link."""
    for link in (link for link in map(urlsplit, links(page)) if not link.scheme):
        path = ((ROOT / page).parent / unquote(link.path)).resolve() if link.path else ROOT / page
        yield path.relative_to(ROOT).as_posix(), unquote(link.fragment)


def resolves(file, anchor):
    return (ROOT / file).exists() and (not anchor or anchor in anchors(file))


@every_page
def test_relative_links_and_anchors_resolve(page):
    assert [target for target in targets(page) if not resolves(*target)] == []


def test_a_wrong_file_or_anchor_does_not():
    assert resolves("docs/api.md", "agents-and-views")
    assert not resolves("docs/api.md", "agents") and not resolves("docs/absent.md", "")


def test_links_lead_from_the_readme_to_every_page_of_the_docs():
    reached = ["README.md"]
    for page in reached:
        reached += {file for file, _ in targets(page) if file in PAGES} - set(reached)
    assert [page for page in PAGES if page.startswith("docs/") and page not in reached] == []


def test_the_citation_names_this_version():
    assert yaml.safe_load(text_of("CITATION.cff"))["version"] == ludarium.__version__
