from loguru import logger

from ladder import logs


def test_a_log_stays_within_its_cap_and_keeps_the_latest_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "FILE_BYTES", 2000)
    with logs.to_file(tmp_path / "game.log"):
        for number in range(300):
            logger.info(f"line {number}")
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 4000
    assert (tmp_path / "game.log").read_text().endswith("line 299\n")
