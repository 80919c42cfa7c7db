"""The changes to listings that other nouns follow. Each holds the listings' ids."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from tools.kit.hooks import Change


@dataclass(frozen=True)
class LeftTheMarket(Change):
    statuses: Mapping[int, str]  # What each becomes, which may be only "under_offer".
    buyer_id: int | None = None  # The customer whose deal takes it.


@dataclass(frozen=True)
class PutBack(Change):
    """A person says that they are available."""

    ids: Collection[int]


@dataclass(frozen=True)
class AddressChanged(Change):
    ids: Collection[int]


@dataclass(frozen=True)
class CameWithinReach(Change):
    """Some listings are new on the market, cheaper, or on an easier plan. They bear this write's revision."""
