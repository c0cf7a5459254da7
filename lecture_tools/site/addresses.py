"""Where a published site stands, and the addresses that follow from that."""

import html
import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

BRANCH = "gh-pages"
NOTEBOOKS = "notebooks"  # the site's folder of notebooks that install the course by themselves
REPOSITORY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.+$)[A-Za-z0-9._-]+(?<!\.git)")
WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?", re.ASCII)


@dataclass(frozen=True)
class Addresses:
    """Files are named by their paths in the course, such as exercises/NAME.ipynb."""

    site: str  # It ends with a slash.
    repository: str | None  # OWNER/REPO on GitHub. Colab opens notebooks from there, but not from a site.

    def on_site(self, path: str) -> str:
        return self.site + quote(path)

    def download(self, name: str) -> str:
        return self.on_site(f"{NOTEBOOKS}/{name}")

    def in_colab(self, name: str) -> str:
        path = quote(f"{self.repository}/blob/{BRANCH}/{NOTEBOOKS}/{name}")
        return f"https://colab.research.google.com/github/{path}"

    def notebook_pattern(self) -> str:
        """Where a link to a notebook leads. The braces stand for its path, without the ending."""
        if self.repository:
            return self.in_colab("") + "{}.ipynb"
        return self.site + "{}.html"

    def links_to_run(self, name: str) -> list[str]:
        """The links, in HTML, with which the reader of a page gets its notebook."""
        to_front_page = "../" * name.count("/")
        file = html.escape(quote(f"{to_front_page}{NOTEBOOKS}/{name}"))
        links = [f'<a href="{file}" download>download</a>']
        if self.repository:
            links.insert(0, f'<a href="{html.escape(self.in_colab(name))}">Open in Colab</a>')
        return links


def checked_addresses(url: str | None, github: str | None) -> Addresses | None:
    """What the options --url and --github mean. Without both, the site is not meant to be published."""
    if github is not None and not REPOSITORY.fullmatch(github):
        raise ValueError(
            f"--github takes a repository as OWNER/REPO, not {github!r}; "
            "for github.com/ada/course.git, write --github ada/course"
        )
    if url is None:
        return Addresses(pages_address(github), github) if github else None
    if not is_web_address(url):
        raise ValueError(
            f"--url takes the address at which the site will stand, not {url!r}; write it like "
            "https://example.org/course, with no space, password, ? or #, and other letters than a to z "
            "encoded as a browser copies them"
        )
    return Addresses(url.removesuffix("/index.html").rstrip("/") + "/", github)


def is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return bool(WEB_ADDRESS.fullmatch(text) and parts.hostname and parts.port != 0)
    except ValueError:  # The port is no number, or a bracket is not closed.
        return False


def pages_address(repository: str) -> str:
    """Where GitHub Pages serves a repository. One that is named after the host stands at its root."""
    owner, name = repository.split("/")
    host = f"{owner.lower()}.github.io"
    if name.lower() == host:
        return f"https://{host}/"
    return f"https://{host}/{name}/"
