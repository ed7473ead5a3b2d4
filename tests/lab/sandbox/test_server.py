import asyncio
import dataclasses
import functools
import json
import random
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
from s2clientprotocol import error_pb2 as results
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.ability_id import AbilityId as A
from sc2.ids.unit_typeid import UnitTypeId as U

from bot.errors import InputError
from bot.rules.catalogue import standard
from lab.matches.embedded import play_bots
from lab.sandbox import maps
from lab.sandbox.abilities.base import BY_ACTION
from lab.sandbox.engine import variants
from lab.sandbox.server import serve
from lab.sandbox.stage import open_field

JOIN = {"race": Race.Terran.value, "options": {"raw": True, "score": True}}
PLAYERS = [{"type": api.Participant}] * 2


class Client:
    def __init__(self, connection):
        self.connection = connection

    async def send(self, data):
        await self.connection.send_bytes(data)
        return api.Response.FromString(await self.connection.receive_bytes())

    async def __call__(self, **request):
        return await self.send(api.Request(**request).SerializeToString())

    async def look(self, **request):
        return (await self(observation=request)).observation

    async def create(self, players=PLAYERS, path=maps.DEFAULT, **more):
        request = {"local_map": {"map_path": path}, "player_setup": players, **more}
        return (await self(create_game=request)).create_game


@asynccontextmanager
async def clients(**options):
    async with asyncio.timeout(60), serve(**options) as server, aiohttp.ClientSession() as http:
        yield server, *[Client(await http.ws_connect(server.url)) for _ in range(2)]


@asynccontextmanager
async def game(**options):
    async with clients() as (server, one, two):
        await one.create(**options)
        await asyncio.gather(one(join_game=JOIN), two(join_game=JOIN))
        yield server, one, two


def run(test):
    return functools.wraps(test)(lambda *a, **k: asyncio.run(test(*a, **k)))


def command(ability, tags, point):
    target = {"x": point[0], "y": point[1]}
    order = {"ability_id": ability.value, "unit_tags": tags, "target_world_space_pos": target}
    return {"actions": [{"action_raw": {"unit_command": order}}]}


@run
async def test_a_malformed_request_gets_an_error_and_the_server_goes_on():
    async with clients() as (_, one, _):
        assert (await one.send(b"\xff\xff\xff")).error
        assert (await one.send(b"")).error
        assert (await one(observation={})).error == ["Not in a game"]
        assert (await one(quick_save={})).error == ["The sandbox does not support quick_save"]
        assert "Bastion" in (await one.create(path="Bastoin")).error_details
        assert (await one.create(players=PLAYERS * 2)).HasField("error")
        assert not (await one.create()).HasField("error")
        assert (await one(ping={})).status == api.init_game


@run
async def test_two_clients_step_at_different_sizes():
    async def loops(client, size):
        return [
            (await client(step={"count": size})).step.simulation_loop for _ in range(24 // size)
        ]

    async with game() as (_, one, two):
        assert await asyncio.gather(loops(one, 8), loops(two, 3)) == [
            [8, 16, 24],
            [*range(3, 25, 3)],
        ]


@run
async def test_a_client_that_dies_loses_and_the_other_stops_waiting():
    async with game() as (_, one, two):
        waiting = asyncio.create_task(two(step={"count": 8}))
        await one.connection.close()
        assert (await waiting).status == api.in_game
        ended = await two(observation={})
        assert ended.status == api.ended
        assert [entry.result for entry in ended.observation.player_result] == [
            api.Defeat,
            api.Victory,
        ]


@run
async def test_a_guest_may_join_before_the_game_is_created():
    async with clients() as (_, host, guest):
        joining = asyncio.create_task(guest(join_game=JOIN))
        await host(ping={})
        await host.create()
        answers = await asyncio.gather(host(join_game=JOIN), joining)
        assert {answer.join_game.player_id for answer in answers} == {1, 2}


@run
async def test_chat_reaches_both_players_once():
    async with game() as (_, one, two):
        await two(action={"actions": [{"action_chat": {"channel": 1, "message": "gl hf"}}]})
        await asyncio.gather(one(step={}), two(step={}))
        for client in (one, two):
            assert [(c.player_id, c.message) for c in (await client.look()).chat] == [(2, "gl hf")]
            assert not (await client.look()).chat


@run
async def test_real_time_runs_without_steps_skips_loops_and_delays_orders():
    async with game(realtime=True, random_seed=1) as (_, one, _):
        first = (await one.look(game_loop=2)).observation
        worker = next(unit.tag for unit in first.raw_data.units if unit.orders)
        await one(action=command(A.MOVE, [worker], (80, 80)))
        later = (await one.look(game_loop=first.game_loop + 8)).observation
        note = json.loads((await one(save_replay={})).save_replay.data)
        assert note["variants"]["order_delay"] >= 3
        assert later.game_loop >= first.game_loop + 8 >= 10
        assert next(u for u in later.raw_data.units if u.tag == worker).orders[0].ability_id == 16


async def brawl_digest(seed, second_acts_first):
    async with game(random_seed=seed) as (server, one, two):
        for client in (two, one) if second_acts_first else (one, two):
            units = (await client.look()).observation.raw_data.units
            await client(action=command(A.ATTACK, [u.tag for u in units if u.orders], (80, 80)))
            if second_acts_first:
                await client(
                    query={"pathing": [{"unit_tag": units[-1].tag, "end_pos": {"x": 80, "y": 80}}]}
                )
        await asyncio.gather(one(step={"count": 1200}), two(step={"count": 1200}))
        note = json.loads((await one(save_replay={})).save_replay.data)
        assert (note["digest"], note["loops"]) == (server.summary().digest, 1200)
        return note["digest"]


@run
async def test_the_digest_depends_on_the_seed_but_not_on_who_asks_first():
    assert (
        await brawl_digest(1, False) == await brawl_digest(1, True) != await brawl_digest(2, False)
    )


def test_a_series_of_seeds_tries_both_sides_of_every_variant():
    drawn = [dataclasses.asdict(variants.draw(seed, {})) for seed in range(12)]
    assert {name for name in drawn[0] if len({each[name] for each in drawn}) < 2} == {
        "starting_workers"
    }


@run
async def test_a_cheating_computer_sees_all_and_earns_more():
    seen = []

    async def computer(url, race, difficulty, build, seed):
        async with aiohttp.ClientSession() as http:
            client = Client(await http.ws_connect(url))
            await client(join_game=JOIN)
            await client(step={"count": 1000})
            seen.append((await client.look()).observation)

    async with clients(computer=computer) as (_, one, _):
        await one.create(
            [PLAYERS[0], {"type": api.Computer, "race": 1, "difficulty": api.CheatInsane}]
        )
        await one(join_game=JOIN)
        await one(step={"count": 1000})
        honest = (await one.look()).observation
    assert any(unit.owner == 1 for unit in seen[0].raw_data.units)
    assert seen[0].player_common.minerals == pytest.approx(
        1.2 * honest.player_common.minerals, rel=0.06
    )


@run
async def test_a_computer_that_fails_to_start_loses():
    async def computer(*details):
        raise RuntimeError("broken")

    async with clients(computer=computer) as (_, one, _):
        await one.create([PLAYERS[0], {"type": api.Computer, "race": 1}])
        await one(join_game=JOIN)
        assert (await one.look()).player_result[0].result == api.Victory


@run
async def test_a_port_in_use_is_an_input_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="in use"):
        async with serve(port=taken.getsockname()[1]):
            pass


def test_burnysc2_steps_four_loops_and_an_exception_in_its_step_ends_the_game():
    class Fragile(BotAI):
        async def on_step(self, iteration):
            if iteration == 3:
                raise ValueError(f"at loop {self.state.game_loop}")

    with pytest.raises(ValueError, match="at loop 12"):
        play_bots(Fragile())


def test_bad_debug_commands_and_positions_are_refused(field):
    marine, nowhere = field.create(U.MARINE, (10, 10)), float("nan")
    for bad in ({"unit_type": 99999}, {"quantity": 10**6}, {"pos": {"x": nowhere}}, {"owner": 7}):
        request = {"unit_type": 48, "owner": 1, "quantity": 1} | bad
        assert field.ask(debug={"debug": [{"create_unit": request}]}).error
    assert field.order(marine, A.MOVE, (nowhere, 1)) == results.Error
    field.order(marine, A.MOVE, (-1e9, 10))
    field.step(100)
    assert field.place(marine)[0] == pytest.approx(2.4, abs=0.1)


def test_a_full_game_refuses_more_units_and_goes_on(scene):
    game = scene(open_field(200))
    for _ in range(2):
        game.create_many(U.OVERLORD, (100, 100), 3000)
    assert len(game.units()) == 4096


@pytest.mark.parametrize("seed", range(3))
def test_random_commands_to_every_unit_never_break_the_engine(scene, seed):
    chance = random.Random(seed)
    game = scene(open_field(64), seed=seed, **dataclasses.asdict(variants.draw(seed, {})))

    def somewhere():
        return chance.uniform(0, 64), chance.uniform(0, 64)

    def create(type_id, owner):
        at = dict(zip("xy", somewhere(), strict=True))
        game.debug(create_unit={"unit_type": type_id, "owner": owner, "pos": at, "quantity": 1})

    for by in (1, 2):
        game.cheat(
            "all_resources", "tech_tree", "food", "show_map", "cooldown", "fast_build", by=by
        )
    for _ in range(40):
        for type_id in (*chance.sample(sorted(standard().units), 6), chance.choice([341, 342])):
            create(type_id, chance.choice([1, 2]))
        game.step(chance.randint(1, 30))
        tags = [unit.tag for unit in game.units() if unit.tag]
        for by in (1, 2):
            own = [unit for unit in game.units(by=by, owner=by) if unit.tag]
            for unit in chance.sample(own, min(len(own), 12)):
                game.debug(unit_value={"unit_tag": unit.tag, "unit_value": 1, "value": 200})
                card = [1, *(a.id for a in BY_ACTION.values() if unit.unit_type in a.users)]
                target = chance.choice([None, somewhere(), chance.choice(tags)])
                game.order(unit.tag, A(chance.choice(card)), target, chance.random() < 0.3, by)
    for by in (1, 2):
        assert all(
            0 < unit.health <= unit.health_max for unit in game.units(by=by, owner=by) if unit.tag
        )
