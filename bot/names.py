"""Names as people type them."""

import difflib
import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from bot.errors import InputError

T = TypeVar("T")
_LONGEST_QUOTED = 60


def simplified(name: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def resolve(typed: str, choices: Iterable[str], what: str) -> str:
    """The choice that `typed` means, ignoring case, separators and plurals."""
    return lookup(typed, {choice: choice for choice in choices}, what)


def lookup(typed: str, table: Mapping[str, T], what: str) -> T:
    """As `resolve`, for names that stand for values."""
    names = {simplified(name): name for name in table}
    key = simplified(typed)
    singulars = (key, key.removesuffix("s"), key.removesuffix("es"), re.sub("ies$", "y", key))
    for form in (*singulars, key + "s"):
        if form in names:
            return table[names[form]]
    nearest = difflib.get_close_matches(key[:_LONGEST_QUOTED], names, n=1, cutoff=0.0)
    hint = f"; did you mean {names[nearest[0]]!r}?" if nearest else ""
    raise InputError(f"unknown {what} {typed[:_LONGEST_QUOTED]!r}{hint}")
