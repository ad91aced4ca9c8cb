"""What the site has beyond docs/: the two READMEs, the reference, and a page for each source file that is linked to.

The pages' links are written for the repository. Here they are pointed at the site's pages.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
READMES = {"README.md": "index.md", "checkpoints/README.md": "checkpoints.md"}
RELATIVE_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
SOURCE_SUFFIXES = (".py", ".yaml", ".json", ".md")


def path_in_repository(uri):
    return {page: path for path, page in READMES.items()}.get(uri, f"docs/{uri}")


def path_in_site(path):
    if path.startswith("docs/") and path.endswith((".md", ".png", ".svg")):
        return path.removeprefix("docs/")
    return READMES.get(path, f"source/{path}.md")


def target_of(link, uri):
    """The path in the repository that a page's link leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(path_in_repository(uri)), link))


def listing(path):
    """A page that shows a file, or all the source files in a folder."""
    target = ROOT / path
    files = [target] if target.is_file() else sorted(f for f in target.rglob("*") if f.suffix in SOURCE_SUFFIXES)
    parts = ["---\nsearch: {exclude: true}\n---", f"# `{path}`"]
    for file in files:
        if file != target:
            parts.append(f"## `{file.relative_to(target).as_posix()}`")
        parts.append(f"````{file.suffix[1:]}\n{file.read_text(encoding='utf-8')}\n````")
    return "\n\n".join(parts)


def on_files(files, config):
    for path, uri in READMES.items():
        files.append(File.generated(config, uri, abs_src_path=str(ROOT / path)))
    pages = files.documentation_pages()
    linked = {target_of(link, page.src_uri) for page in pages for link in RELATIVE_LINK.findall(page.content_string)}
    for path in sorted(linked):
        if path_in_site(path).startswith("source/") and (ROOT / path).exists():
            files.append(File.generated(config, path_in_site(path), content=listing(path)))
    (reference,) = (section["Reference"] for section in config.nav if "Reference" in section)
    for entry in reference[1:]:
        ((module, uri),) = entry.items()
        files.append(File.generated(config, uri, content=f"::: {module}"))


def on_page_markdown(markdown, page, **_):
    uri = page.file.src_uri

    def redirected(link):
        return posixpath.relpath(path_in_site(target_of(link[0], uri)), posixpath.dirname(uri) or ".")

    return markdown if uri.startswith("source/") else RELATIVE_LINK.sub(redirected, markdown)
