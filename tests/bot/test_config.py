import pytest

from bot import config
from bot.errors import InputError


def load(tmp_path, text):
    path = tmp_path / "config.toml"
    path.write_bytes(text.encode("utf-8-sig"))
    return config.load(path)


def test_a_file_overrides_only_what_it_names_however_keys_are_spelled(tmp_path):
    loaded = load(tmp_path, "version = 1\r\n\r\n[Army]\r\nAttack-Margin = 1\r\nscout = false\r\n")
    assert (loaded.army.attack_margin, loaded.army.scout) == (1.0, False)
    assert loaded.planner == config.Config().planner


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[army]\natack_margin = 1", "did you mean 'attack_margin'"),
        ("[amry]", "did you mean 'army'"),
        ("[army]\nscout = 1", "true or false"),
        ("[army]\nattack_margin = nan", "finite"),
        ("[play]\nfight_step = 1", "at least 2"),
        ("[strategy]\nname = 'standrd'", "did you mean 'standard'"),
        ("army = 3", "a table"),
        ("[army", "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)
