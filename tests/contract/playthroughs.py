"""Records seeded games: `python tests/contract/playthroughs.py GAME [AGENT]`.

Each table and agent has digests of eight games in `playthroughs.json`, and the first of them as text in `transcripts/`.
The recorder only adds. Other rules, observations or action numbers need a new id.
"""

import argparse
import hashlib
import itertools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

import ludarium
from ludarium.core.game import engine_of, positions_of

RECORD = Path(__file__).with_name("playthroughs.json")
TRANSCRIPTS = Path(__file__).with_name("transcripts")
AGENTS = ("random", "heuristic")
SEARCH = "search:200"  # recorded at the default table only, and only when named
DEALS = 8
REWARDS = ("win", "rank", "margin")


class Playthrough(NamedTuple):
    digests: dict
    transcript: list[str]


def key(game, agent):
    return f"{game.id} {game.num_players} {game.variant or 'default'} {agent}"


def transcript_file(game, agent):
    return TRANSCRIPTS / f"{key(game, agent).replace(' ', '_').replace(':', '-')}.txt"


def recorded():
    return json.loads(RECORD.read_text(encoding="utf-8"))


def event_kinds(game):
    """By number."""
    kinds = engine_of(game).narrator.EVENTS
    return [kinds(number).name.lower() for number in range(len(kinds))]


def recorded_kinds(game):
    """Only these are compared, since a game may gain kinds of event after them."""
    return recorded().get(f"{game.id} events", {"kinds": event_kinds(game)})["kinds"]


def rounded(values):
    """Without the last bits, in which processors differ."""
    return np.floor(np.asarray(values, float) * 1024 + 0.318).astype("<i4").tobytes()


def digest(data, length=12):
    return hashlib.sha256(data if isinstance(data, bytes) else json.dumps(data).encode()).hexdigest()[:length]


def legal_names(state):
    return [state.action_name(action) for action in state.legal_actions()]


def play_in_batch(game, agent_name):
    """Digests of what the agent does in every seat and of what it is shown; and each game's actions."""
    batch, agent = ludarium.batch(game, DEALS), ludarium.agent(agent_name, game, seed=0)
    step, scores, history = batch.reset(deals=range(DEALS)), 0, []
    digests = {name: hashlib.sha256() for name in ("actions", "masks", "observations", "features")}
    while step.active.any():
        actions = agent.act(view := batch.view())
        parts = (actions * step.active, view.action_mask, view.observation, view.action_features().features)
        for running, values in zip(digests.values(), parts, strict=True):
            running.update(rounded(values))
        history.append(np.where(step.active, actions, -1))
        step = batch.step(actions)
        scores = scores + step.scores
    games = [row[row >= 0].tolist() for row in np.transpose(history)]
    totals = {"decisions": sum(map(len, games)), "scores": scores.sum(axis=0).tolist()}
    return totals | {name: running.hexdigest()[:12] for name, running in digests.items()}, games


def rewards_of(game, games):
    """Reward -> [games, seats]"""
    paid = {}
    for reward in REWARDS:
        batch = ludarium.batch(game.id, len(games), **game.options | {"reward": reward})
        batch.reset(deals=range(len(games)))
        paid[reward] = sum(batch.step(actions).rewards.copy() for actions in itertools.zip_longest(*games, fillvalue=0))
    return paid


def transcribe(game, actions, paid, kinds):
    """The game of deal 0. An event is its kind, its seat and its numbers. Wording is left out, as it may change."""
    state, lines, told = game.new_state(0, record=True), [], 0
    for action in [*actions, None]:
        for kind, seat, seen_by, *values in positions_of(state).log(0)[told:]:
            if kind < len(kinds):
                lines.append(f"  {kinds[kind]} {seat} {values}" + (f" seen by {seen_by}" if seen_by >= 0 else ""))
        told = len(positions_of(state).log(0))
        observed = digest(rounded([state.observe(seat) for seat in range(game.num_players)]), 6)
        if action is not None:
            choices = digest([state.legal_actions(), legal_names(state)], 6)
            features = digest(rounded(state.view().action_features().features), 6)
            lines.append(
                f"observations {observed}, {len(state.legal_actions())} choices {choices}, features {features}"
            )
            lines.append(f"P{state.seat} plays {action}: {state.action_name(action)}")
            state.step(action)
    lines.append(f"observations {observed}, scores {state.scores}, winners {state.winners}")
    return lines + [f"{reward} pays {np.round(paid[reward][0].astype(float), 4).tolist()}" for reward in REWARDS]


def playthrough(game, agent_name):
    digests, games = play_in_batch(game, agent_name)
    kinds, paid = recorded_kinds(game), rewards_of(game, games)
    names, events, winners = [], [], []
    for deal, actions in enumerate(games):
        state = game.new_state(deal, record=True)
        for action in actions:
            names.append(state.action_name(action))
            state.step(action)
        winners.append(state.winners)
        for seat in (None, *range(game.num_players)):
            events.append([event[:3] for event in state.events(seat) if event.kind in kinds])
    digests |= {"winners": winners, "rewards": digest(rounded(list(paid.values())))}
    digests |= {"events": digest(events), "names": digest(names)}
    return Playthrough(digests, transcribe(game, games[0], paid, kinds))


def difference(game, agent, played):
    """The first way in which a playthrough contradicts what is recorded of it, or "" if there is none."""
    if (path := transcript_file(game, agent)).exists():
        pairs = itertools.zip_longest(path.read_text(encoding="utf-8").splitlines(), played.transcript)
        for number, (old, new) in enumerate(pairs, 1):
            if old != new:
                return f"{path.name}, line {number}\n  recorded: {old}\n  played:   {new}"
    for name, old in recorded().get(key(game, agent), {}).items():
        if old != played.digests[name]:
            return f"{key(game, agent)}: {name}\n  recorded: {old}\n  played:   {played.digests[name]}"
    return ""


def assert_as_recorded(game, agent):
    played = playthrough(game, agent)
    if found := difference(game, agent, played):
        raise AssertionError(f"{found}\nA recorded game never changes: undo this, or give the game a new id.")
    complete = recorded().get(key(game, agent)) == played.digests and transcript_file(game, agent).exists()
    assert complete, f"record it: python tests/contract/playthroughs.py {game.id} {agent}"


def record(games_and_agents):
    """Adds what is missing. If anything differs from what is there, nothing is written."""
    entries, texts = recorded(), {}
    for game, agent in games_and_agents:
        if found := difference(game, agent, played := playthrough(game, agent)):
            raise SystemExit(f"Nothing was recorded, as this differs from the record:\n{found}")
        entries.setdefault(f"{game.id} events", {"kinds": event_kinds(game)})
        entries[key(game, agent)], texts[transcript_file(game, agent)] = played
    TRANSCRIPTS.mkdir(exist_ok=True)
    for path, lines in texts.items():
        path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(entries.items())]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("agent", nargs="?", choices=(*AGENTS, SEARCH), help="by default, the first two")
    arguments = parser.parse_args()
    definition = engine_of(ludarium.game(arguments.game)).definition
    tables = itertools.product(definition.players, (None, *definition.variants))
    record(
        (ludarium.game(arguments.game, num_players=players, variant=variant), agent)
        for players, variant in ([(None, None)] if arguments.agent == SEARCH else tables)
        for agent in ([arguments.agent] if arguments.agent else AGENTS)
    )


if __name__ == "__main__":
    main()
