"""What is really paid. The API's figure for a morph includes what it is morphed from."""

from functools import cache

from sc2.ids.unit_typeid import UnitTypeId as U

from bot.rules.catalogue import Catalogue
from bot.rules.tech import Price

_UNLISTED = {U.OVERLORDTRANSPORT: (25, 25)}


@cache
def unit_price(rules: Catalogue, product: U, consumed: U | None = None, count: int = 1) -> Price:
    made, used = rules.unit(product), rules.unit(consumed or U.NOTAUNIT)
    difference = (made.minerals * count - used.minerals, made.gas * count - used.gas)
    minerals, gas = _UNLISTED.get(product, difference)
    return Price(minerals, gas, made.supply * count - used.supply, made.build_loops)
