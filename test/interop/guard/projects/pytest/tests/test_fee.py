import pytest

from fee import fee


@pytest.fixture
def broken_teardown():
    yield
    raise RuntimeError("teardown")


@pytest.mark.parametrize("amount", [100, 101])
def test_passes(amount):
    assert fee(amount) == 3


def test_fails(broken_teardown):
    assert fee(100) == 2, "<two> & \x1b[31mred"


@pytest.mark.skip
def test_skipped():
    assert fee(0) == 0


@pytest.mark.xfail
def test_expected_to_fail():
    assert fee(100) == 2
