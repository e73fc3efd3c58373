"""The examples in the docs, for tests to run."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


def code_blocks(page, language):
    """The text of each fenced block of `language`, in order, in a page such as "docs/library.md"."""
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    blocks = [t.content for t in tokens if t.type == "fence" and t.info.split()[:1] == [language]]
    assert blocks, f"{page} has no {language} block"
    return blocks
