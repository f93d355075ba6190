"""A MkDocs hook for the pages that are not Markdown files under docs/.

They are the README, the changelog, the notebook, and each Python file that a page links to. Links
are written to work in a clone, and are changed here to work on the site.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from nbconvert import MarkdownExporter

ROOT = Path(__file__).parents[2]
LINK = re.compile(r"(?<=\]\()(?!https?:|#)[^)#\s]+")


def site_path(path: str) -> str:
    """From a path in the clone."""
    if path.endswith(".py"):
        return f"source/{path}.md".replace("__", "")
    page = "index.md" if path == "README.md" else path.removeprefix("docs/")
    return page.replace(".ipynb", ".md")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    tour, made = MarkdownExporter().from_filename(str(ROOT / "docs/tour.ipynb"))
    pages = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")]
    texts = {page.relative_to(ROOT).as_posix(): page.read_text("utf-8") for page in pages}

    def add(name: str, content: str | bytes, in_menu: bool = True) -> None:
        if old := files.get_file_from_path(name):
            files.remove(old)
        level = InclusionLevel.INCLUDED if in_menu else InclusionLevel.NOT_IN_NAV
        files.append(File.generated(config, name, content=content, inclusion=level))

    def moved(page: str, link: str) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), link))
        if target.endswith(".py"):
            code = (ROOT / target).read_text("utf-8")
            add(site_path(target), f"# `{target}`\n\n````python\n{code}````\n", in_menu=False)
        return posixpath.relpath(site_path(target), posixpath.dirname(site_path(page)) or ".")

    add("site.css", ".md-grid { max-width: 76rem }")  # so that 100 characters of code fit
    for name, image in made["outputs"].items():
        add(name, image)
    for page, text in (texts | {"docs/tour.ipynb": tour}).items():
        add(site_path(page), LINK.sub(lambda link, page=page: moved(page, link[0]), text))
    return files
