import pytest
from sc2.ids.unit_typeid import UnitTypeId as U

from lab.bench._stage import Stage
from lab.review.recording import read_recording


class Game(Stage):
    def __init__(self, path, **options):
        super().__init__(path, **options)
        self.path = path
        self.hall = self.add("own", U.COMMANDCENTER)
        self.scvs = self.add("own", U.SCV, 12)
        self.play(8)

    def read(self):
        return read_recording(self.path.read_bytes())


@pytest.fixture
def new_game(tmp_path):
    """Starts a scripted game, with a town hall and twelve workers."""
    return lambda name="game", **options: Game(tmp_path / f"{name}.holdfast", **options)


@pytest.fixture
def game(new_game):
    return new_game()


@pytest.fixture(scope="session")
def replays(real_data):
    return real_data / "replays"
