"""Cetatea's battle cards: what a hand is worth, and how far the heuristic's mix can be exploited.

    python benchmarks/cetatea_cards.py solve    # writes cards.json; the shipped one is frozen with the heuristic
    python benchmarks/cetatea_cards.py model    # the exact best response in an endless series of Card Games
    python benchmarks/cetatea_cards.py game     # a reader of the heuristic's mix, in whole games for three

The first two use a model: each Card Game is between two players drawn at random, for one of `STAKES`.
"""

import argparse
import json

import numba
import numpy as np

import ludarium
from ludarium.agents.bots import frozen_constants
from ludarium.core.game import engine_of, positions_of
from ludarium.core.record import zeros
from ludarium.core.stream import derive
from ludarium.games.cetatea.analysis.equilibrium import new_card_game, solve
from ludarium.games.cetatea.bot.cards import EDGES_FILE, LARGEST_SOLVED, PLAYER_COUNTS, weigh_cards
from ludarium.games.cetatea.bot.heuristic import solve_card_game
from ludarium.games.cetatea.rules.conflicts import attacker_wins, attacker_wins_tie, hand_without
from ludarium.games.cetatea.rules.state import CetateaPosition, Phase

STAKES = np.array([0.35, 0.7, 1.0, 2.0])  # what a win is worth over a loss; a gate is about 1
FREE_GATE = 2  # the stake at which the attacker wins a tie
DISCOUNT = 0.995  # for each Card Game of a player; it only keeps the iteration bounded
SWEEPS = 40


def boxes_for(players, cards):
    components = {**ludarium.game("cetatea").components, "battle_cards": list(range(cards))}
    return engine_of(ludarium.game("cetatea", num_players=players, components=components)).boxes


def hands_after(box):
    """[hand, card]: what is left, or 0 if the hand lacks the card."""
    cards, hands = range(box.battle_cards), range(1 << box.battle_cards)
    return np.array([[hand_without(box, hand, card) * (hand >> card & 1) for card in cards] for hand in hands])


@numba.njit
def sweep(boxes, after, edges, thirds, usual):
    """What a Card Game between two hands gives the first, and where a hand goes after one against a usual hand."""
    box, (hands, cards) = boxes[0], after.shape
    values, moves = np.zeros((hands, hands)), np.zeros((hands, hands))
    for first, second, index in np.ndindex(hands, hands, len(STAKES)):
        if not (first and second):
            continue
        game, share, stake = new_card_game(), 0.5 / len(STAKES), STAKES[index]
        game.attacker.hand, game.defender.hand = first, second
        for a, d in np.ndindex(cards, cards):
            own, other = after[first, a], after[second, d]
            game.bonus[a][d] = (edges[own, other] + thirds[own] - thirds[other]) / stake
        solve(box, game, index == FREE_GATE)
        value = share * stake * (game.odds - 0.5)
        for a, d in np.ndindex(cards, cards):
            own, other = after[first, a], after[second, d]
            chance = share * game.attacker.mix[a] * game.defender.mix[d]
            value += chance * edges[own, other]
            moves[first, own] += chance * usual[second]
            moves[second, other] += chance * usual[first]
        values[first, second] += value
        values[second, first] -= value
    return values, moves


def solve_edges(players, cards):
    """Shapley's iteration for two hands: exact for two players. With more, either hand also meets usual ones."""
    boxes, hands, meetings = boxes_for(players, cards), 1 << cards, 2 * players - 3
    after, edges, usual = hands_after(boxes[0]), np.zeros((hands, hands)), (np.arange(hands) > 0) / (hands - 1)
    for _ in range(SWEEPS * (3 if players == 2 else 1)):
        values, moves = sweep(boxes, after, edges, (players - 2) * edges @ usual, usual)
        for _ in range(1 if players == 2 else players):
            elsewhere = (players - 2) * (moves @ edges + edges @ moves.T)
            edges = DISCOUNT ** ((players - 1) / meetings) * (values + elsewhere) / meetings
        usual += usual @ moves
        usual /= usual.sum()
    return edges


def write_edges():
    """Each hand against those before it, from the second hand on."""
    stored = {players: {} for players in PLAYER_COUNTS}
    for players in PLAYER_COUNTS:
        for cards in range(2, LARGEST_SOLVED + 1):
            edges = np.rint(100 * solve_edges(players, cards)).astype(int)
            stored[players][cards] = [edges[hand, 1:hand].tolist() for hand in range(2, len(edges))]
    text = json.dumps({"version": 1, "edges": stored}, separators=(",", ":"))
    EDGES_FILE.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8")


@numba.njit
def tabulate_mixes(boxes, states, foresight, mixes):
    """[attacker's hand, defender's, the third's, stake, side, card]. Without foresight, one Card Game's equilibrium."""
    box, state = boxes[0], states[0]
    for first, second, third, index in np.ndindex(mixes.shape[:4]):
        if first and second and (third or box.num_players == 2):
            game, scale = new_card_game(), foresight / STAKES[index]
            state.players[0].battle_cards, state.players[1].battle_cards = first, second
            state.players[2].battle_cards = third
            weigh_cards(state, box, 0, 1, scale, scale, game)
            solve(box, game, index == FREE_GATE)
            for card in range(box.battle_cards):
                mixes[first, second, third, index, 0, card] = game.attacker.mix[card]
                mixes[first, second, third, index, 1, card] = game.defender.mix[card]


@numba.njit
def respond(mixes, after, wins, values):
    """One step of value iteration for a player that knows the others' mixes, by its own hand and theirs."""
    hands, thirds, cards = len(after), values.shape[2], after.shape[1]
    own_fights, other_fights, by_card = np.zeros_like(values), np.zeros_like(values), np.zeros(cards)
    for own, other, third, index, side in np.ndindex(hands, hands, thirds, len(STAKES), 2):
        if not (own and other and (third or thirds == 1)):
            continue
        mix = mixes[other, own, third, index, 0] if side else mixes[own, other, third, index, 1]
        by_card[:] = 0
        for reply in range(cards):
            if mix[reply] > 0:
                for card in range(cards):
                    won = 1 - wins[index, reply, card] if side else wins[index, card, reply]
                    later = values[after[own, card], after[other, reply], third]
                    by_card[card] += mix[reply] * (STAKES[index] * won + later if own >> card & 1 else -1e6)
        own_fights[own, other, third] += by_card.max() / (2 * len(STAKES))
        if thirds > 1 and side:
            both = mixes[other, third, own, index]
            for card in range(cards):
                if both[0, card] > 0:
                    for reply in range(cards):
                        later = values[own, after[other, card], after[third, reply]]
                        other_fights[own, other, third] += both[0, card] * both[1, reply] * later / len(STAKES)
    return own_fights, other_fights


def best_response(boxes, mixes):
    """The share of the stakes of its own Card Games that such a player wins in the long run."""
    box, (hands, thirds) = boxes[0], mixes.shape[1:3]
    cards, ties = range(box.battle_cards), np.arange(len(STAKES)) == FREE_GATE
    after = hands_after(box)
    wins = np.array([[[attacker_wins(box, a, d, tie) for d in cards] for a in cards] for tie in ties], float)
    values, gain = np.zeros((hands, hands, thirds)), 0.0
    for _ in range(SWEEPS * (5 if thirds == 1 else 1)):
        total, others = respond(mixes, after, wins, values)
        if thirds > 1:
            total += others / 2
            total = (total + total.swapaxes(1, 2)) / 3
        gain = total[-1, -1, -1]
        values = (values + 3 * (total - gain)) / 4  # damped, as the hands' sizes go round in a cycle
    return gain * (1.5 if thirds > 1 else 1) / STAKES.mean()


def exploit_model(players, cards):
    """For each way to lay cards, the best response's share."""
    boxes, hands, shares = boxes_for(players, cards), 1 << cards, {}
    mixes = np.zeros((hands, hands, hands if players == 3 else 1, len(STAKES), 2, cards), np.float32)
    for name, foresight in (("the heuristic's mix", 1.0), ("each Card Game's own equilibrium", 0.0)):
        tabulate_mixes(boxes, zeros(CetateaPosition), foresight, mixes)
        shares[name] = best_response(boxes, mixes)
    held = np.arange(hands)[:, None] >> np.arange(cards) & 1
    uniform = held / np.maximum(held.sum(axis=1, keepdims=True), 1)
    mixes[..., 0, :], mixes[..., 1, :] = uniform[:, None, None, None], uniform[None, :, None, None]
    return {**shares, "uniform cards": best_response(boxes, mixes)}


@numba.njit
def read_cards(states, boxes, rows, constants, thrift, out):
    """The best card against the opponent's exact mix, if later Card Games count `thrift` times as much as to it."""
    box = boxes[0]
    for row in rows:
        state, game, most = states[row], new_card_game(), -np.inf
        solve_card_game(state, box, constants[0], game)
        attacks, tie = state.phase == Phase.LAY, attacker_wins_tie(state, box)
        own, theirs = (game.attacker, game.defender) if attacks else (game.defender, game.attacker)
        for card in range(box.battle_cards):
            value = 0.0
            for other in range(box.battle_cards):
                a, d = (card, other) if attacks else (other, card)
                payoff = attacker_wins(box, a, d, tie) + (thrift + 1e-3) * game.bonus[a][d]
                value += theirs.mix[other] * (payoff if attacks else -payoff)
            if own.hand >> card & 1 and value > most:
                out[row], most = box.actions.card.start + card, value


def exploit_game(games, seed):
    """The reader is the heuristic in all but its battle cards. It plays every seat of each deal."""
    game = ludarium.game("cetatea")
    deals = np.random.default_rng(derive(seed, "cards")).integers(2**63, size=games // 3).repeat(3)
    seats, batch, constants = np.arange(len(deals)) % 3, ludarium.batch(game, len(deals)), frozen_constants(game)
    for thrift in (0.0, 0.5, 2.0):
        heuristic, shares = ludarium.agent("heuristic", game, seed), np.zeros(len(deals))
        step = batch.reset(deals=deals)
        while step.active.any():
            actions = heuristic.act(batch.view())
            rows = np.flatnonzero((step.seat == seats) & step.action_mask[:, game.action_layout["card"]].any(axis=1))
            positions_of(batch).run(read_cards, rows, constants, thrift, actions)
            step = batch.step(actions)
            shares += step.win_shares[np.arange(len(deals)), seats]
        by_deal = shares.reshape(-1, 3).mean(axis=1)
        error = 1.96 * by_deal.std() / np.sqrt(len(by_deal))
        print(f"a reader with thrift {thrift} wins {by_deal.mean():.1%} +/- {error:.1%} (fair 33.3%)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["solve", "model", "game"])
    parser.add_argument("--players", type=int, choices=[2, 3], default=3, help="for `model`")
    parser.add_argument("--cards", type=int, choices=range(2, 9), default=6, help="for `model`; up to 6 with 3 players")
    parser.add_argument("--games", type=int, default=3000, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.task == "solve":
        write_edges()
    elif args.task == "game":
        exploit_game(args.games, args.seed)
    elif args.players == 3 and args.cards > 6:
        parser.error("three hands of more than 6 cards are too many to go through")
    else:
        for name, share in exploit_model(args.players, args.cards).items():
            print(f"against {name}, the best response wins {share:.1%} of the stakes (fair 50%)")


if __name__ == "__main__":
    main()
