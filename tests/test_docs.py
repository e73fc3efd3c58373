import re

import pytest
from typer.main import get_command

from leeward_cli.main import app
from tests.support.docs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere_and_the_readme_leads_here(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    assert page == PAGES[0] or f"({page.relative_to(ROOT)})" in PAGES[0].read_text()


@pytest.mark.parametrize("command", ["serve", "api", "worker"])
def test_every_server_option_is_documented_and_is_also_a_variable(command):
    for option in get_command(app).commands[command].params:
        assert f"`{option.opts[0]}`" in (ROOT / "docs/running.md").read_text()
        assert option.envvar == f"LEEWARD_{option.name.upper()}"
