import pytest
from roads.roads import FILES, FRAMES


@pytest.fixture(params=[*FILES, *FRAMES])
def road(request):
    if request.param in FRAMES:
        return FRAMES[request.param]
    kind, write = FILES[request.param]
    return kind(write, request.getfixturevalue("cli"), request.getfixturevalue("tmp_path"))
