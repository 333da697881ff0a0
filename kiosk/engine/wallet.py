"""The reader's coins."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kiosk.rea.definitions import COINS


@dataclass(frozen=True)
class Wallet:
    """Only the total in bronze is kept, so change is always given."""

    total: int = 0
    silver_per_gold: int = 10
    bronze_per_silver: int = 10
    names: Mapping[str, str] = field(default_factory=lambda: {coin: coin for coin in COINS})

    def worth(self, coin: str) -> int:
        silver = self.bronze_per_silver
        return {"gold": self.silver_per_gold * silver, "silver": silver, "bronze": 1}[coin]

    def coins(self) -> dict[str, int]:
        gold, rest = divmod(self.total, self.worth("gold"))
        return dict(zip(COINS, (gold, *divmod(rest, self.worth("silver"))), strict=True))
