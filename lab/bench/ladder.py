"""The ladder zip: its size, rehearsals on both images, and its searches' speed against the JIT."""

import json
import pickle
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from bot.errors import InputError
from bot.kernels import Kernel
from lab.bench import Figure, Skipped
from lab.matches import game, outsiders
from lab.matches.proxy import SILENCE_SECONDS
from lab.matches.rehearsal import Rehearsal, rehearse
from lab.matches.spec import GameSpec
from ladder import environments, pack, upload
from ladder.errors import RunError

_SEARCHES = {"planner": "bot.macro.planning", "combat": "bot.combat", "tanks": "bot.tanks"}
_CALLS_KEPT = 30  # of each kernel
_REPLAY_SCRIPT = Path(__file__).with_name("_replay_kernels.py")


def run(quick: bool) -> Iterator[Figure]:
    try:
        python = environments.find_python()
    except InputError as reason:
        raise Skipped(str(reason)) from reason
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        archive = pack.pack(out)
        yield Figure("zip", archive.stat().st_size / upload.MIB, "MiB", "none", at_most=10)
        for image, packages in list(environments.IMAGES.items())[: 1 if quick else None]:
            clean = environments.prepare(python, packages)
            yield from _figures(f"image {image}", rehearse(archive, clean, GameSpec(), out), False)
        medium = GameSpec(difficulty="Medium")
        yield from _figures("plain Python", rehearse(archive, clean, medium, out, plain=True), True)
        yield from _speeds(archive, clean, out)


def _figures(name: str, rehearsal: Rehearsal, plain: bool) -> Iterator[Figure]:
    conduct, problems = rehearsal.conduct, rehearsal.problems(plain)
    won = conduct.verdict == "victory" and not problems
    note = "; ".join([f"{conduct.verdict} against {rehearsal.opponent}", *problems])
    yield Figure(f"{name}: games won", won, "of 1", at_least=1, note=note)
    yield Figure(f"{name}: connects in", conduct.connect_seconds or SILENCE_SECONDS, "s", at_most=3)
    # A tenth of the limit, for a ladder machine that gives a bot a quarter of its two cores.
    limit = SILENCE_SECONDS / 10
    yield Figure(f"{name}: longest silence", conduct.longest_silence, "s", at_most=limit)
    per_loop = 1000 * conduct.busy_seconds / max(conduct.game_loops, 1)
    yield Figure(f"{name}: step time as the ladder counts it", per_loop, "ms a loop")


def _speeds(archive: Path, clean: Path, out: Path) -> Iterator[Figure]:
    calls = out / "calls.pickle"
    calls.write_bytes(pickle.dumps(_calls_of_a_game(out)))
    ahead = _replay(clean, outsiders.unpack(archive, out / "unpacked"), calls, "aot")
    jit = _replay(Path(sys.executable), pack.package_folder("bot").parent, calls, "jit")
    for name, package in _SEARCHES.items():
        kernels = [kernel for kernel in jit["seconds"] if kernel.startswith(package)]
        jit_time, ahead_time = (sum(run["seconds"][k] for k in kernels) for run in (jit, ahead))
        if kernels:
            yield Figure(
                f"{name}: speed against the JIT", 100 * jit_time / ahead_time, "%", at_least=80
            )
    shares = {name: 100 * time / ahead["seconds"][name] for name, time in jit["seconds"].items()}
    worst = min(shares, key=shares.__getitem__)
    yield Figure("the kernel that fares worst", shares[worst], "%", at_least=80, note=worst)
    differing = [
        name for name, answers in jit["answers"].items() if answers != ahead["answers"][name]
    ]
    yield Figure(
        "kernels whose answers differ", len(differing), at_most=0, note=", ".join(differing)
    )


def _calls_of_a_game(out: Path) -> dict[str, list[bytes]]:
    """An even sample of the arguments that each of the bot's kernels is called with."""
    kept: dict[str, list[bytes]] = defaultdict(list)
    seen: dict[str, int] = defaultdict(int)
    luck, call = random.Random(0), Kernel.__call__

    def recording(entry: Kernel[..., Any], *arguments: Any) -> Any:
        if entry.name.startswith("bot."):
            seen[entry.name] += 1
            slot = luck.randrange(seen[entry.name])
            if len(kept[entry.name]) < _CALLS_KEPT:
                kept[entry.name].append(pickle.dumps(arguments))
            elif slot < _CALLS_KEPT:
                kept[entry.name][slot] = pickle.dumps(arguments)
        return call(entry, *arguments)

    with mock.patch.object(Kernel, "__call__", recording):
        game.play(GameSpec(difficulty="VeryHard", minutes=12), out)
    return dict(kept)


def _replay(python: Path, folder: Path, calls: Path, mode: str) -> dict[str, Any]:
    answer = calls.with_suffix(".json")
    environments.call([python, _REPLAY_SCRIPT, calls, answer], "replaying kernel calls", folder)
    measured = json.loads(answer.read_bytes())
    if measured["mode"] != mode:
        raise RunError(f"kernels ran as {measured['mode']}, not {mode}")
    return measured
