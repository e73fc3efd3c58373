import pytest

from leeward.models.catalogue import parameters_for
from leeward.models.region_parameters import RegionParameters
from tests.support.docs import ROOT, code_blocks

pytestmark = pytest.mark.parametrize("name", ["covariance", "fccv"])


def test_the_page_gives_every_parameter_with_its_default_and_its_preset(name):
    lines = (ROOT / f"docs/models/{name}.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip(" `") for cell in line.split("|")] for line in lines if line.startswith("| `")]
    documented = {row[1]: (float(row[3]), float(row[4])) for row in rows if row[1].isidentifier()}
    default, paper = (parameters_for(name, values).model_dump() for values in ({}, {"preset": "paper"}))
    own = default.keys() - RegionParameters.model_fields.keys()
    assert documented == {field: (default[field], paper[field]) for field in own}


def test_the_example_builds_the_model_both_ways(name):
    names = {}
    exec(code_blocks(f"docs/models/{name}.md", "python")[0], names)
    assert names["live"].parameters.live
    assert not names["as_printed"].parameters.live
