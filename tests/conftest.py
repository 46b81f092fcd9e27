from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.kafka_fixtures import *  # noqa: F403
from tests.support.search_fixtures import *  # noqa: F403

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not beside the checkout, in ../shared/data")
    return SHARED_DATA


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In parallel, the tests on servers make two groups, so that few are started; the rest go by file."""
    for item in items:
        # Elasticsearch 8 runs the contract suite each time, and the other tests of back ends in the trials.
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        is_on_8 = "es8" in (parameters.get("back_end"), parameters.get("server_back_end"))
        if is_on_8 and not item.path.stem.endswith("_contract"):
            item.add_marker(pytest.mark.trial)
        group = item.path.stem
        if item.get_closest_marker("servers"):
            group = "trials" if item.path.parent.name == "trials" else "servers"
        item.add_marker(pytest.mark.xdist_group(group))
