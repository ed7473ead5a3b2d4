import os
import random

import pytest

from bot.strategy.book import FILE_NAME, GAMES_KEPT, Book, Game

STRATEGIES = ["standard", "safe", "greedy"]


def play(folder, outcome, seed=0, opponent="them"):
    book = Book(folder, opponent)
    strategy = book.choose(STRATEGIES, seed)
    book.finish(outcome(strategy))
    return strategy


def test_a_winning_strategy_is_kept(tmp_path):
    assert {play(tmp_path, lambda _: "Victory", seed) for seed in range(8)} == {"standard"}


def test_the_one_strategy_that_wins_is_found_and_mostly_played(tmp_path):
    luck = random.Random(1)

    def outcome(strategy):
        return "Victory" if luck.random() < (0.9 if strategy == "greedy" else 0.1) else "Defeat"

    played = [play(tmp_path, outcome, seed) for seed in range(30)]
    assert played.count("greedy") >= 22


def test_opponents_have_separate_pages(tmp_path):
    play(tmp_path, lambda _: "Defeat", opponent="a")
    play(tmp_path, lambda _: "Victory", opponent="b")
    assert Book(tmp_path, "a").games == [Game("standard", "defeat")]
    assert Book(tmp_path, "b").games == [Game("standard", "victory")]


def test_a_game_that_never_finishes_is_a_tie(tmp_path):
    Book(tmp_path / "data", "them").begin("safe")
    assert Book(tmp_path / "data", "them").games == [Game("safe", "tie")]


def test_only_recent_games_are_kept(tmp_path):
    for number in range(GAMES_KEPT + 3):
        Book(tmp_path, "them").begin(str(number))
    assert Book(tmp_path, "them").games[0].strategy == "3"


@pytest.mark.parametrize("opponent", ["../outside", "a/b", "", "nul\0", "\udcff", "x" * 5000])
def test_an_opponent_id_is_never_a_path(tmp_path, opponent):
    play(tmp_path / "data", lambda _: "Victory", opponent=opponent)
    assert [path.name for path in tmp_path.rglob("*")] == ["data", FILE_NAME]
    assert len(Book(tmp_path / "data", opponent).games) == 1


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "oppo',
        b"\xff\x00\xfe",
        b"[]",
        b'{"version": 2, "opponents": {}}',
        b'{"version": 1, "opponents": {"them": [{"strategy": "safe", "result": "won"}]}}',
    ],
)
def test_a_damaged_book_is_set_aside_each_time(tmp_path, damage):
    for _ in range(2):
        (tmp_path / FILE_NAME).write_bytes(damage)
        play(tmp_path, lambda _: "Victory")
    assert [path.read_bytes() for path in tmp_path.glob("*.damaged-*")] == [damage, damage]
    assert Book(tmp_path, "them").games == [Game("standard", "victory")]


def test_a_failed_write_leaves_the_old_book(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    play(tmp_path, lambda _: "Victory")
    monkeypatch.setattr(os, "fsync", full)
    play(tmp_path, lambda _: "Defeat")
    assert Book(tmp_path, "them").games == [Game("standard", "victory")]
    assert [path.name for path in tmp_path.iterdir()] == [FILE_NAME]
