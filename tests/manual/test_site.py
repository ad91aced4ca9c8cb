"""The site has every page and every public name, its links lead somewhere, and it loads nothing from other hosts."""

import importlib
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
import yaml

from manual.pages import PAGES, ROOT, text_of
from public.surface import MODULES


def test_the_menu_has_every_page_and_every_public_module():
    listed = set(re.findall(r"[\w./-]+\.md", str(yaml.safe_load(text_of("mkdocs.yml"))["nav"])))
    wanted = {page.removeprefix("docs/") for page in PAGES if page.startswith("docs/")}
    assert (wanted | {f"reference/{module}.md" for module in MODULES}) - listed == set()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("mkdocs")
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict", "-d", folder], cwd=ROOT, check=True)
    return {page: page.read_text(encoding="utf-8") for page in folder.rglob("*.html") if page.name != "404.html"}


@pytest.mark.slow
def test_links_lead_to_files_and_only_links_to_other_hosts(site):
    for page, html in site.items():
        for tag, address in re.findall(r'<(\w+)[^<>]* (?:href|src)="([^"]*)"', html):
            url = urlsplit(address)
            assert tag == "a" if url.netloc else (page.parent / unquote(url.path)).exists(), (page.name, address)


@pytest.mark.slow
@pytest.mark.parametrize("module", MODULES)
def test_the_reference_has_every_public_name(site, module):
    html = "".join(html for page, html in site.items() if page.parent.name == "reference")
    assert [name for name in importlib.import_module(module).__all__ if f'id="{module}.{name}"' not in html] == []
