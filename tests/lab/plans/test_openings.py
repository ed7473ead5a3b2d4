import numpy as np

from lab.plans.openings import intact_professionals


def test_the_simulator_starts_items_when_professionals_did(real_data):
    errors = [error for game in intact_professionals(real_data) for error in game.start_errors()]
    assert len(errors) > 1000
    assert np.median(np.abs(errors)) / 22.4 < 5
