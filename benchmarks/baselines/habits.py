"""What the heuristic and the shipped agent do at a table of their own kind, above all under the house rulings.

Each game's function reads one finished game, and yields a row's label, a count, and what that is a part of.
A label that ends in % is shown as a percentage.
"""

from collections import Counter, defaultdict

import ludarium

from .playing import SEED, deals, game_at, play, ratio, state_after
from .shipped import weights

GAMES, AGENTS = 2000, ("heuristic", "pretrained")


def points(state):
    seats = range(state.game.num_players)
    totals = Counter()
    for seat in seats:
        totals.update(state.breakdown(seat))
    yield "a player's score", sum(state.scores), len(seats)
    for source, total in totals.items():
        yield f"... from `{source}`", total, len(seats)


def alea(state):
    layout, made, top_bidder = state.game.action_layout, Counter(), None
    for event in state.events():
        if event.kind == "round":
            top_bidder = None
        elif event.kind == "action":
            action = event.values[0]
            kind = next(name for name, span in layout.items() if span.start <= action < span.stop)
            made[kind] += 1
            made["single"] += kind == "senate" and action < layout[kind].start + 6
            if kind == "temple":
                made["own"] += top_bidder == event.seat
                top_bidder = event.seat
    yield from points(state)
    yield "re-rolls by a player (A4)", made["reroll"], state.game.num_players
    yield "Temple bids that raise one's own (A5), %", made["own"], made["temple"]
    yield "Senate placements of a single die (A6), %", made["single"], made["senate"]
    placements = sum(made[kind] for kind in ("temple", "senate", "castrum", "forum", "latrine"))
    yield "placements in the Latrine (A9), %", made["latrine"], placements
    seen = [event for seat in range(state.game.num_players) for event in state.events(seat)]
    cards = Counter((event.kind, event.values[0]) for event in seen if event.kind in ("card_seen", "card_kept"))
    for number, name in enumerate(state.game.components["senate"]):
        yield f"`{name}` kept, of those seen (A19), %", cards["card_kept", number], cards["card_seen", number]


def cetatea(state):
    events = state.events()
    kinds = Counter(event.kind for event in events)
    yield from points(state)
    yield "turns in a round", kinds["turn"], kinds["round"]
    yield "rounds that reach the limit (C9), %", kinds["round"] - kinds["finish"], kinds["round"]
    yield "Card Games on the time map (C7)", sum(e.kind == "card_game" and not e.values[1] for e in events), 1
    yield "Card Games at gates (C12)", sum(e.kind == "card_game" and e.values[1] > 0 for e in events), 1
    kept = sum(event.kind == "pass" and event.values[1] for event in events)
    yield "seals spent when asked (C13), %", kinds["retake"], kinds["retake"] + kept
    yield "traps played (C15)", kinds["trap"], 1
    yield "... before a meeting, %", sum(e.kind == "trap" and e.values[1] < 0 for e in events), kinds["trap"]


def aleph(state):
    events, armies = state.events(), state.game.components["armies"]
    shares = [(seat in state.winners) / len(state.winners) for seat in (0, 1)]
    chosen = {event.seat: event.values[0] for event in events if event.kind == "army_shown"}
    figures = Counter(event.values[1] for event in events if event.kind == "figure_shown")
    defender = next(event.seat for event in events if event.kind == "aleph")
    yield "the first attacker's win share (L5), %", shares[1 - defender], 1
    yield "draws (L13), %", len(state.winners) == 2, 1
    yield "turns of a player", sum(event.kind == "turn" for event in events), 2
    yield "times that the Aleph changes hands (L11)", sum(event.kind == "aleph" for event in events) - 1, 1
    for number, (name, kinds) in enumerate(armies.items()):
        seats = [seat for seat, army in chosen.items() if army == number]
        yield f"armies that are `{name}` (L3), %", len(seats), 2
        for place, kind in enumerate((kind for kind in kinds if kind != "commander"), 1):
            yield f"... `{kind}` figures in such an army", figures[32 * number + place], len(seats)


READERS = {"alea-4": alea, "cetatea-3": cetatea, "aleph-2": aleph}


def watched(table, name, games):
    game, starts, rows = game_at(table), deals(games), defaultdict(list)
    played = play(game, ludarium.agent(name, game, SEED), deals=starts)
    for deal, actions, shares in zip(starts, played.actions, played.shares, strict=True):
        for seat, share in enumerate(shares):
            rows[f"seat {seat}'s win share, %", seat].append((share, 1))
        for place, (label, count, total) in enumerate(READERS[table](state_after(game, deal, actions, record=True))):
            rows[label, place].append((count, total))
    return [[label, ratio(*zip(*pairs, strict=True))] for (label, _), pairs in rows.items()]


def measure(table, _work, games=GAMES):
    return {"weights_sha256": weights(table), "games": games, "agents": {n: watched(table, n, games) for n in AGENTS}}
