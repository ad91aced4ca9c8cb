"""Sets up positions of Alea by name."""

from functools import cache

import ludarium
from ludarium.authoring import OVER
from ludarium.games.alea.rules import awards, scoring
from ludarium.games.alea.rules.components import CARD_NAMES


@cache
def alea(num_players=4, variant=None):
    return ludarium.game("alea", num_players=num_players, variant=variant)


class Scene:
    """A recorded game at its first decision. Methods that change it return it."""

    def __init__(self, num_players=4, variant=None, seed=0, **changes):
        self.game = alea(num_players, variant)
        if changes:
            components = {**self.game.components, **changes}
            self.game = ludarium.game("alea", num_players=num_players, components=components)
        self.state = self.game.new_state(seed, record=True)
        self.table, self.box = self.state._positions.records[0], self.game._engine.boxes[0]
        self.players = self.table.players[:num_players]

    def number(self, name):
        """The place of a named action within its block, which is also the number of a tile or a kind of card."""
        span = self.game.action_layout[name.split()[0]]
        return [self.state.action_name(action) for action in range(span.start, span.stop)].index(name)

    def rolls(self, seat, faces):
        """It is this seat's turn, and these dice are all that it has in hand."""
        self.table.seat, self.players[seat].hand = seat, len(faces)
        self.table.roll[:] = [faces.count(str(face)) for face in range(7)]
        self.state._positions.refresh()
        return self

    def play(self, *names):
        for name in names:
            self.state.step(name)
        return self

    def places(self, seat, faces, name):
        """The seat rolls these faces and a spare 6, so that the round goes on, and makes the placement."""
        return self.rolls(seat, faces + "6").play(name)

    def forum(self, *dice):
        """Each die is (owner, face), from the left."""
        forum = self.table.forum
        forum.count = len(dice)
        forum.owners[: len(dice)], forum.faces[: len(dice)] = zip(*dice, strict=True)
        return self

    def offer(self, sort, *names):
        offer = getattr(self.table, f"{sort}s")
        offer.count = len(names)
        offer.tiles[: len(names)] = [self.number(f"{sort} {name}") for name in names]
        return self

    def deck(self, *cards):
        """Only these Senate cards are left to draw."""
        self.table.deck[:] = [cards.count(name) for name in CARD_NAMES]
        return self

    def fortuna(self, *values):
        """Only these Fortuna tiles are left to draw."""
        self.table.fortuna_supply[:3] = [values.count(value) for value in (1, 2, 3)]
        return self

    def owns(self, seat, provinces=(), patricians=(), cards=(), fortuna=(), tokens=0):
        player = self.players[seat]
        for name in provinces:
            awards.give_province(self.table, self.box, seat, self.number(f"province {name}"))
        for name in patricians:
            self.table.patrician_owners[tile := self.number(f"patrician {name}")] = 1 + seat
            scoring.add_patrician(player.estate, self.box, tile)
        for name in cards:
            player.estate.cards[CARD_NAMES.index(name)] += 1
        player.card_count += len(cards)
        player.estate.fortuna_tiles += len(fortuna)
        player.estate.fortuna_points += sum(fortuna)
        player.estate.tokens += tokens
        scoring.rescore(player, self.box)
        self.state._positions.refresh()
        return self

    def ended(self):
        """The game is over as it stands."""
        self.table.seat = OVER
        self.state._positions.refresh()
        return self.state

    def choices(self, word=None):
        """The names of the legal actions or, given their first word, what follows it."""
        names = {self.state.action_name(action) for action in self.state.legal_actions()}
        return names if word is None else {name.partition(" ")[2] for name in names if name.split()[0] == word}

    def each(self, field):
        """A field of every player, or of their estates."""
        return [int(getattr(p if field in p.MEANINGS else p.estate, field)) for p in self.players]

    def forum_dice(self):
        forum = self.table.forum
        return [(int(forum.owners[column]), int(forum.faces[column])) for column in range(forum.count)]

    def seen(self, seat, block):
        return self.state.observe(seat)[self.game.layout[block]].reshape(self.game.shapes[block])

    def cards_seen(self, seat, block):
        """A block of Senate cards as {name: amount}."""
        amounts = self.seen(seat, block).reshape(-1, len(CARD_NAMES)).sum(axis=0)
        return {name: amount for name, amount in zip(CARD_NAMES, amounts.tolist(), strict=True) if amount}

    def features(self, name):
        legal = self.state.view().action_features()
        index = [self.state.action_name(action) for action in legal.action].index(name)
        return dict(zip(self.game.action_feature_names, legal.features[index].tolist(), strict=True))
