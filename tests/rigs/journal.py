"""Made-up visits, for reports to show."""

from datetime import timedelta
from random import Random

from kiosk.site.journal import store as ledger
from kiosk.site.journal.visit_counts import Outline, VisitCounts

NAMES = {
    "lamp": "The Keeper's Lamp",
    "bell": "The Fog Bell",
    "chart": "A Torn Chart",
    "gull": "One-Legged Gull",
    "boat": "The Upturned Boat",
    "cellar": "The Cellar Door",
}
TRIGGERS = {
    "scan:lamp": 0.8,
    "nfc:bell": 0.55,
    "scan:chart": 0.45,
    "shake:gull": 0.3,
    "location:boat": 0.15,
    "scan:cellar": 0,
}
STOPS = "start:", "passage:the_stairs", "passage:the_stairs", "card:bell", "passage:low_tide"


def make_up_visits(store, today, days, *, busy=30, names=NAMES, title="The Last Lighthouse"):
    """Weekends are busier, and the bell's tag is lost for the last tenth of the time."""
    chance, story = Random(1), Outline("lighthouse", title, names, list(TRIGGERS))
    tallies = []
    for ago in reversed(range(days)):
        day = today - timedelta(ago)
        for _ in range(round(busy * chance.uniform(0.6, 1.2) * (1.8 if day.weekday() > 4 else 1))):
            tally = VisitCounts(story, day.isoformat(), chance.choice(STOPS))
            tally.seconds, tally.finished = chance.lognormvariate(5.7, 0.8), chance.random() < 0.6
            for trigger, share in TRIGGERS.items():
                kind, card = trigger.split(":")
                if chance.random() < share and not (card == "bell" and ago < days / 10):
                    tally.trigger(kind, card)
                    tally.play(card)
                elif chance.random() < 0.04:
                    tally.miss(chance.choice(["no_match", "no_match", "busy"]), kind)
            tallies.append(tally)
    ledger.write(store, tallies)
    return tallies
