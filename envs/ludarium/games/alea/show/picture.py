"""Alea drawn: the roll, the five buildings, and what each player holds."""

from itertools import product

from ludarium.authoring import OVER, counted, locate, within
from ludarium.games.alea.encoding.actions import new_dice, set_aside
from ludarium.games.alea.rules.scoring import open_score, score
from ludarium.games.alea.rules.state import BY_FACE, CARDS_DRAWN, GREY, AleaPosition, Card, Phase
from ludarium.games.alea.show.text import COLOUR_NAMES, TASKS, AleaNarrator, numbers_in, tiles_of
from ludarium.render import GAP, WIDTH, Painter, Panel, width_of
from ludarium.render.palette import BRICK, BRONZE, GOLD, INK, MUTED, PANEL, RULE, SAND, SEATS, STONE, WHITE, blend, tint
from ludarium.render.pieces import CARD_BACK, badge, button, card, die, polar, scaled, spread

TILE_COLOURS = ("#c23b3b", "#2f6fb7", "#3c8745", "#e5be2e", "#8450a8", "#e58a2f", "#77777a")
TILE_INKS = (WHITE, WHITE, WHITE, INK, WHITE, INK, WHITE)
TILE_SHAPE = 1.28  # height over width
ROOF = tint(BRICK, 0.6)
CARDS = {
    Card.COLONY: ("Colony", "A grey province of value 1."),
    Card.MANDATE_MEN: ("Mandate for men", "Your men may live in a province of any colour."),
    Card.MANDATE_WOMEN: ("Mandate for women", "Your women may live in a province of any colour."),
    Card.CONQUEST: ("Conquest", "1 point for each province."),
    Card.EXPANSE: ("Expanse", "1 point for each colour among your provinces."),
    Card.STRONGHOLD: ("Stronghold", "2 points for each province of your commonest colour."),
    Card.CENSUS: ("Census", "1 point for every two patricians."),
    Card.DYNASTY: ("Dynasty", "1 point for each patrician of your commonest colour."),
    Card.MARRIAGE: ("Marriage", "2 points for each colour with both a man and a woman."),
    Card.PIETY: ("Piety", "1 point for each Fortuna tile kept."),
    Card.THRIFT: ("Thrift", "1 more point for every three tokens."),
    Card.ORATORY: ("Oratory", "1 point for each Senate card that you hold."),
    Card.TRIUMPH: ("Triumph", "3 points."),
}
HINTS = {
    Phase.PLACE: "Select dice from your roll, then click a building that lights up. An empty hand ends the round.",
    Phase.MARK: "Click more dice to mark them, then Re-roll.",
    Phase.SENATE: "Click the card to keep. It scores at the end, and the others do not see it.",
    Phase.CASTRUM: "Click a province. It houses one man and one woman of its colour.",
    Phase.FORUM: "Click a patrician. Only those housed in a province of their colour score.",
}
AWARDS = {
    Phase.CASTRUM: "The round is over. From the best group down, each group in the Castrum takes a province.",
    Phase.FORUM: "The round is over. From the left, each die in the Forum takes a patrician.",
}
_HOUSE = ((-1, 0), (0, -0.9), (1, 0), (0.72, 0), (0.72, 0.85), (-0.72, 0.85), (-0.72, 0))
_BODIES = (((-0.6, 0), (0.6, 0), (0.38, 1.15), (-0.38, 1.15)), ((-0.22, 0), (0.22, 0), (0.72, 1.15), (-0.72, 1.15)))


def _grid(count: int, width: float, height: float, largest: float) -> tuple[float, list[tuple[float, float]]]:
    """The largest width at which so many tiles fit an area, and their corners."""
    size, across = max(
        (min(largest, width / across - 3, (height / -(-count // across) - 3) / TILE_SHAPE), across)
        for across in range(1, max(count, 1) + 1)
        if count
    )
    return size, [(index % across * (size + 3), index // across * (size * TILE_SHAPE + 3)) for index in range(count)]


def _pillar(panel: Panel, x: float, top: float, bottom: float) -> None:
    panel.rect(x - 5, top, 10, bottom - top, SAND, STONE)
    panel.line([(x, top + 8), (x, bottom - 8)], STONE, 0.8)
    for y in (top, bottom - 4):
        panel.rect(x - 7.5, y, 15, 4, SAND, STONE)


def _footing(panel: Panel, x: float, width: float, rule: str) -> None:
    panel.rect(x, panel.height - 21, width, 20, SAND, STONE, radius=2)
    panel.text(x + width / 2, panel.height - 11, rule, 11.5, MUTED, "middle", fit=width - 10)


def _coin(panel: Panel, x: float, y: float, value: object) -> None:
    panel.circle(x, y, 8.5, tint(GOLD, 0.55) if value == "?" else GOLD, BRONZE)
    panel.text(x, y, value, 11, INK, "middle", bold=value != "?", fit=14)


def _heap(panel: Panel, x: float, y: float, size: float, room: float, count: int, seat: int) -> None:
    """Dice whose faces no longer matter. Where they must overlap, the top one says how many they are."""
    offsets = spread(count, size + 1, room)
    for offset in offsets:
        die(panel, x + offset, y, size, 0, SEATS[seat])
    if (count - 1) * (size + 1) > room:
        panel.text(x + offsets[-1], y, count, size * 0.75, WHITE, "middle", bold=True, fit=size - 2)


class AleaPainter(Painter[AleaPosition, AleaNarrator]):
    def paint(self) -> None:
        state, scene = self.state, self.scene
        self.box, self.seats = self.narrator.box, range(self.narrator.box.num_players)
        self.over = state.seat == OVER
        scene.stage = f"Round {state.round + 1} of {self.box.rounds}"
        if not self.over:
            self.announce(TASKS[Phase(state.phase)])
            scene.hint = HINTS[Phase(state.phase)]
        self.turn(scene.panel(88, 0))
        halls = scene.panel(78 + 24 * max(len(self.seats), 3), 0)
        self.temple(halls, 0, 256)
        self.senate(halls, 264, 256)
        self.castrum(scene.panel(140, 0))
        square = scene.panel(182, 0)
        self.forum(square, 420)
        self.latrine(square, 428, 92)
        height = sum(panel.height + GAP for panel in scene.panels) / len(self.seats) - GAP
        for place in self.seats:
            self.estate((place + (self.seat or 0)) % len(self.seats), height)
        self.offer_actions()

    def turn(self, panel: Panel) -> None:
        panel.frame()
        phase = Phase(self.state.phase)
        if self.over:
            panel.text(WIDTH / 2, 44, self.scene.status, 22, INK, "middle", bold=True, fit=WIDTH - 30)
        elif phase == Phase.SENATE:
            self.senate_cards(panel)
        elif phase in AWARDS:
            panel.paragraph(WIDTH / 2, 35, AWARDS[phase], 400, 15, INK, "middle")
        else:
            self.roll(panel)

    def roll(self, panel: Panel) -> None:
        state, seat = self.state, int(self.state.seat)
        tokens, step = state.players[seat].estate.tokens, min(49, 392 / int(self.box.dice))
        badge(panel, 26, 17, seat)
        panel.text(43, 17, "rolled" + (", and the round is closing" if state.closing else ""), 13, MUTED)
        dice = [(face, copy < state.marked[face]) for face in range(1, BY_FACE) for copy in range(state.roll[face])]
        for index, (face, marked) in enumerate(dice):
            x, size = 12 + (index + 0.5) * step, step * 0.76
            die(panel, x, 55, size, face, tint(SEATS[seat], 0.55) if marked else SEATS[seat])
            if marked:
                panel.text(x, 79.5, "marked", size / 3.3, INK, "middle")
            else:
                reach = step / 2 - 2
                panel.region(f"die {face}", f"A die showing {face}", x - reach, 55 - reach, 2 * reach, 2 * reach, 9)
        if tokens:
            button(panel, "reroll", "Re-roll", 412, 31, 96, 47, f"for 1 of {counted(tokens, 'token')}")

    def senate_cards(self, panel: Panel) -> None:
        sitting = self.state.sittings[self.state.num_sittings - 1]
        for index, kind in enumerate(sitting.cards[sitting.picks : CARDS_DRAWN]):
            x, width = 10 + index * 169, 162
            if not self.legal:
                card(panel, x, 9, width, 70)
                continue
            name, effect = CARDS[Card(kind)]
            panel.rect(x, 9, width, 70, tint(CARD_BACK, 0.9), CARD_BACK, radius=5)
            panel.text(x + width / 2, 26, name, 14.5, CARD_BACK, "middle", bold=True)
            panel.paragraph(x + width / 2, 47, effect, width - 10, 11.5, INK, "middle")
            panel.region(f"card {kind}", f"{name}: {effect}", x, 9, width, 70)

    def hall(self, panel: Panel, x: float, width: float, name: str, rule: str) -> None:
        """The body of a building with columns, under a roof that is already drawn."""
        panel.rect(x + 6, 48, width - 12, panel.height - 68, PANEL)
        for middle in (x + 11, x + width - 11):
            _pillar(panel, middle, 48, panel.height - 21)
        panel.rect(x + 1, 28, width - 2, 20, SAND, STONE)
        panel.text(x + width / 2, 38, name.upper(), 13.5, INK, "middle", bold=True)
        _footing(panel, x + 1, width - 2, rule)
        panel.region(name.lower(), f"{name}: {rule}", x + 2, 2, width - 4, panel.height - 4)

    def temple(self, panel: Panel, x: float, width: float) -> None:
        state, box = self.state, self.box
        panel.polygon([(x + 1, 28), (x + width / 2, 2), (x + width - 1, 28)], ROOF, BRICK)
        panel.circle(x + width / 2, 17, 5.5, GOLD, BRONZE)
        self.hall(panel, x, width, "Temple", "One die more and a higher sum: Fortuna tiles")
        if not box.has_temple:
            panel.text(x + width / 2, panel.height / 2 + 12, "Closed in this game", 13, MUTED, "middle")
        bidders = sorted((-state.players[seat].temple_dice, seat) for seat in self.seats)
        for row, (_, seat) in enumerate(bid for bid in bidders if bid[0]):
            player, y = state.players[seat], 64 + 24 * row
            badge(panel, x + 36, y, seat)
            _heap(panel, x + 60, y, 15, 48, int(player.temple_dice), seat)
            panel.text(x + 121, y, f"sum {player.temple_sum}", 12.5, bold=bool(seat == state.top_bidder))
            tiles: list[object] = ["?"] * state.players[seat].tiles_drawn
            if seat == self.seat:
                tiles = [box.fortuna_value[kind] for kind in numbers_in(player.drawn)]
            for offset, value in zip(spread(len(tiles), 18, 48), tiles, strict=True):
                _coin(panel, x + 177 + offset, y, value)

    def senate(self, panel: Panel, x: float, width: float) -> None:
        middle = x + width / 2
        dome = [polar(0, 0, 1, step / 48 - 0.25) for step in range(25)]
        panel.polygon([(x + 1, 28), (x + 16, 20), (x + width - 16, 20), (x + width - 1, 28)], ROOF, BRICK)
        panel.polygon([(middle + across * 56, 28 + down * 26) for across, down in dome], ROOF, BRICK)
        for reach in (20, 40):
            panel.line([(middle + across * reach, 28 + down * 26) for across, down in dome], BRICK, 0.7)
        self.hall(panel, x, width, "Senate", "The longest straights win a card")
        players = self.state.players
        straights = [(players[seat].straight_length, players[seat].straight_low, seat) for seat in self.seats]
        for row, (length, low, seat) in enumerate(sorted((one for one in straights if one[0]), reverse=True)):
            y = 64 + 24 * row
            badge(panel, x + 36, y, seat)
            for face in range(low, low + length):
                die(panel, x + 43 + 23 * face, y, 22, face, SEATS[seat])
            if row < self.box.senate_winners:
                card(panel, x + 210, y - 10, 15, 20)

    def castrum(self, panel: Panel) -> None:
        state, bottom = self.state, panel.height - 21
        panel.rect(10, 26, WIDTH - 20, bottom - 26, PANEL)
        for x in range(33, WIDTH - 40, 20):
            panel.rect(x, 4, 13, 8, ROOF, BRICK)
        panel.rect(10, 11, WIDTH - 20, 20, SAND, STONE)
        for x in (1, WIDTH - 23):
            panel.rect(x, 8, 22, bottom - 8, SAND, STONE)
            for merlon in (0, 14):
                panel.rect(x + merlon, 1, 8, 8, ROOF, BRICK)
            for y in (34, 74):
                panel.rect(x + 9, y, 4, 15, MUTED, radius=2)
        panel.text(WIDTH / 2, 21, "CASTRUM", 13.5, INK, "middle", bold=True)
        rule = "Dice of one face: the largest groups each take a province"
        _footing(panel, 1, WIDTH - 2, rule)
        panel.region("castrum", f"Castrum: {rule}", 2, 2, WIDTH - 4, panel.height - 4)
        size = min(52.0, 236 / len(self.seats) - 4)
        left = WIDTH - 26 - len(self.seats) * (size + 4)
        self.groups(panel, 30, 36, left - 38, bottom - 40)
        for index, tile in enumerate(sorted(state.provinces.tiles[: state.provinces.count])):
            corner = left + index * (size + 4), 75 - size * TILE_SHAPE / 2
            self.province(panel, *corner, size, tile)
            if self.legal and state.phase == Phase.CASTRUM:
                panel.region(f"province {tile}", self.narrator.province(tile), *corner, size, size * TILE_SHAPE)

    def groups(self, panel: Panel, left: float, top: float, width: float, height: float) -> None:
        """From the best down, in lines, as large as they fit."""
        players = self.state.players
        groups = [(int(players[s].groups[face]), face, s) for s in self.seats for face in range(1, BY_FACE)]
        groups = sorted((group for group in groups if group[0]), reverse=True)
        for size in range(22, 4, -1):
            x, y, places = 0.0, size * 0.6, []
            for count, _, _ in groups:
                if x and x + (count + 1.2) * size > width:
                    x, y = 0, y + size * 1.2
                places.append((left + x, top + y))
                x += (count + 1.6) * size
            if y + size / 2 <= height and (not groups or (groups[0][0] + 1.2) * size <= width):
                break
        for (x, y), (count, face, seat) in zip(places, groups, strict=True):
            badge(panel, x + size * 0.55, y, seat, size * 0.72)
            for index in range(count):
                die(panel, x + (index + 1.7) * size, y, size, face, SEATS[seat])

    def forum(self, panel: Panel, width: float) -> None:
        state, columns = self.state, int(self.box.columns)
        panel.rect(6, 28, width - 12, panel.height - 48, PANEL)
        panel.polygon([(1, 11), (12, 2), (width - 12, 2), (width - 1, 11)], ROOF, BRICK)
        panel.rect(1, 11, width - 2, 20, SAND, STONE)
        panel.text(width / 2, 21, "FORUM", 13.5, INK, "middle", bold=True)
        step = (width - 20) / columns
        for column in range(columns + 1):
            _pillar(panel, 10 + column * step, 31, 84)
        panel.rect(1, 84, width - 2, 4, SAND, STONE)
        for column in range(state.forum.count):
            x, owner = 10 + (column + 0.5) * step, int(state.forum.owners[column])
            die(panel, x, 50, min(29, step - 13), state.forum.faces[column], SEATS[owner])
            badge(panel, x, 74, owner, min(15, step * 0.38))
        rule = "One die, 1+4 or 2+3: the lowest dice pick a patrician first"
        _footing(panel, 1, width - 2, rule)
        panel.region("forum", f"Forum: {rule}", 2, 2, width - 4, panel.height - 4)
        size = min(50, step - 3)
        for index, tile in enumerate(sorted(state.patricians.tiles[: state.patricians.count])):
            x, y = (width - columns * (size + 3)) / 2 + index * (size + 3), 125 - size * TILE_SHAPE / 2
            self.patrician(panel, x, y, size, tile)
            if self.legal and state.phase == Phase.FORUM:
                panel.region(f"patrician {tile}", self.narrator.patrician(tile), x, y, size, size * TILE_SHAPE)

    def latrine(self, panel: Panel, x: float, width: float) -> None:
        panel.rect(x + 4, 44, width - 8, panel.height - 64, PANEL, STONE)
        panel.polygon([(x, 28), (x + width / 2, 10), (x + width - 1, 28)], ROOF, BRICK)
        panel.rect(x + 1, 28, width - 3, 20, SAND, STONE)
        panel.text(x + width / 2, 38, "LATRINE", 13.5, INK, "middle", bold=True)
        _footing(panel, x, width - 1, "A token a die")
        panel.region("latrine", "Latrine: only when no building takes a die", x + 1, 8, width - 3, panel.height - 10)
        for row, seat in enumerate(seat for seat in self.seats if self.state.players[seat].latrine):
            badge(panel, x + 21, 62 + 21 * row, seat)
            _heap(panel, x + 44, 62 + 21 * row, 14, 32, int(self.state.players[seat].latrine), seat)

    def province(self, panel: Panel, x: float, y: float, size: float, tile: int) -> None:
        colour = int(self.box.province_colour[tile])
        fill, ink, middle = TILE_COLOURS[colour], TILE_INKS[colour], x + size / 2
        panel.rect(x, y, size, size * TILE_SHAPE, fill, blend(fill, INK, 0.3), radius=size * 0.1)
        panel.polygon(scaled(_HOUSE, middle, y + size * 0.48, size * 0.42), tint(fill, 0.88))
        panel.text(middle, y + size * 0.56, self.box.province_value[tile], size * 0.44, INK, "middle", bold=True)
        name = "grey: any" if colour == GREY else COLOUR_NAMES[colour]
        panel.text(middle, y + size * 1.05, name, size * 0.26, ink, "middle", bold=True, fit=size * 0.9)

    def patrician(self, panel: Panel, x: float, y: float, size: float, tile: int) -> None:
        sort, rank = divmod(int(tile), int(self.box.patrician_ranks))
        fill, woman = TILE_COLOURS[sort // 2], sort % 2
        dark, middle = blend(fill, INK, 0.35), x + size / 2
        panel.rect(x, y, size, size * TILE_SHAPE, tint(fill, 0.8), dark, radius=size * 0.1)
        panel.polygon(scaled(_BODIES[woman], x + size * 0.3, y + size * 0.34, size * 0.29), fill, dark, weight=0.8)
        panel.circle(x + size * 0.3, y + size * 0.21, size * 0.11, fill, dark, weight=0.8)
        value = self.box.patrician_value[rank]
        panel.text(x + size * 0.73, y + size * 0.38, value, size * 0.44, INK, "middle", bold=True, fit=size * 0.42)
        panel.text(middle, y + size * 0.85, COLOUR_NAMES[sort // 2], size * 0.25, INK, "middle")
        panel.text(middle, y + size * 1.1, ("man", "woman")[woman], size * 0.25, INK, "middle")

    def estate(self, seat: int, height: float) -> None:
        state, box, player = self.state, self.box, self.state.players[seat]
        estate, known = player.estate, self.over or seat == self.seat
        fortuna = f"{counted(estate.fortuna_tiles, 'Fortuna tile')} worth {estate.fortuna_points}"
        note = f"{counted(estate.tokens, 'token')}, {fortuna}"
        panel = self.seat_panel(seat, height, 1, note + (", began the round" if seat == state.starter else ""))
        points = score(state, box, seat) if known else open_score(state, seat)
        panel.text(WIDTH - 14, 20, counted(points, "point"), 15, INK, "end", bold=True)

        tiles = [(self.province, tile) for tile in tiles_of(state.province_owners, seat)]
        tiles += [(self.patrician, tile) for tile in tiles_of(state.patrician_owners, seat)]
        if tiles:
            size, corners = _grid(len(tiles), WIDTH - 24, height - 66, 48)
            for (draw, tile), (x, y) in zip(tiles, corners, strict=True):
                draw(panel, 13 + x, 38 + y, size, tile)
        else:
            panel.text(14, height / 2, "No provinces or patricians yet", 12.5, tint(MUTED, 0.2))

        y = height - 16
        panel.line([(13, y - 12), (WIDTH - 13, y - 12)], tint(RULE, 0.4))
        end = panel.text(14, y + 1, f"{player.hand} in hand", 12, MUTED)
        _heap(panel, end + 12, y + 1, 12, 91, int(player.hand), seat)
        if known:
            self.own_cards(panel, y + 1, [Card(kind) for kind in numbers_in(estate.cards)])
        elif player.card_count:
            for offset in spread(player.card_count, 16, 120):
                card(panel, WIDTH - 28 - offset, y - 8, 14, 18)
            panel.text(WIDTH - 34 - offset, y + 1, "secret cards, not counted", 12, MUTED, "end")

    def own_cards(self, panel: Panel, y: float, kinds: list[Card]) -> None:
        widths = [width_of(CARDS[kind][0], 12) + 16 for kind in kinds]
        shrink, x = min(1, 330 / max(1, sum(widths))), WIDTH - 10.0
        for kind, width in zip(kinds, (width * shrink for width in widths), strict=True):
            name, effect = CARDS[kind]
            x -= width
            panel.rect(x, y - 9, width - 3, 18, tint(CARD_BACK, 0.88), CARD_BACK, radius=3)
            panel.text(x + width / 2 - 1.5, y, name, 12, INK, "middle", fit=width - 7)
            panel.region(f"held {kind}", f"{name}: {effect}", x, y - 9, width - 3, 18)

    def selections(self) -> list[list[int]]:
        """The faces of each choice of one or more dice from the roll."""
        choices = product(*(range(count + 1) for count in self.state.roll))
        return [numbers_in(counts) for counts in choices if any(counts)]

    def ways(self, action: int) -> list[list[int]]:
        """Each choice of dice that makes a placement."""
        building, number = locate(self.box.actions, action)
        if building == "latrine":
            return [[], *([face] for face in range(1, BY_FACE) if self.state.roll[face])]
        dice = new_dice().by_face
        spent = set_aside(self.state, self.box, action, dice)
        if building == "temple":
            return [faces for faces in self.selections() if (len(faces), sum(faces)) == (spent, number + 1)]
        return [numbers_in(dice)]

    def offer_actions(self) -> None:
        actions, offer, marking = self.box.actions, self.scene.offer, self.state.phase == Phase.MARK
        for action in self.legal:
            word, number = locate(actions, action)
            if action < actions.latrine.stop:
                for faces in self.ways(action):
                    offer(action, word, [f"die {face}" for face in faces])
            elif word != "mark":
                offer(action, word if word == "reroll" else f"{word} {number}")
            elif marking:
                offer(action, f"die {number + 1}")
        if not marking and any(within(actions.mark, action) for action in self.legal):
            for faces in self.selections():
                marks = [actions.mark.start + face - 1 for face in faces]
                offer([*marks, actions.reroll.start], "reroll", [f"die {face}" for face in faces])
