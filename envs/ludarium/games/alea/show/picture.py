"""Alea drawn: the roll, the five buildings, and what each player holds."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from ludarium.authoring import OVER, counted, listing, locate, within
from ludarium.games.alea.encoding.actions import new_dice, set_aside
from ludarium.games.alea.rules.scoring import open_score, score
from ludarium.games.alea.rules.state import BY_FACE, CARDS_DRAWN, GREY, AleaPosition, Card, Phase
from ludarium.games.alea.show.housing import housing
from ludarium.games.alea.show.story import AleaStory, Placed, Won, dice_text
from ludarium.games.alea.show.text import COLOUR_NAMES, TASKS, AleaNarrator, numbers_in, tiles_of
from ludarium.render import GAP, WIDTH, Painter, Panel, Point, width_of
from ludarium.render.palette import BRICK, BRONZE, GOLD, INK, MUTED, PANEL, SAND, SEATS, STONE, WHITE, blend, tint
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
    Phase.PLACE: "Select dice from your roll, then a building that lights up. An empty hand ends the round.",
    Phase.MARK: "You have marked a die, so you must re-roll, for 1 token. Mark any more dice first.",
    Phase.SENATE: "Choose the card to keep. It scores at the end, and the others do not see it.",
    Phase.CASTRUM: "Choose a province. It houses one man and one woman of its colour.",
    Phase.FORUM: "Choose a patrician. Only those housed in a province of their colour score.",
}
AWARDS = {
    Phase.CASTRUM: "The round is over. From the best group down, each group in the Castrum takes a province.",
    Phase.FORUM: "The round is over. From the left, each die in the Forum takes a patrician.",
}
_HOUSE = ((-1, 0), (0, -0.9), (1, 0), (0.72, 0), (0.72, 0.85), (-0.72, 0.85), (-0.72, 0))
_BODIES = (((-0.6, 0), (0.6, 0), (0.38, 1.15), (-0.38, 1.15)), ((-0.22, 0), (0.22, 0), (0.72, 1.15), (-0.72, 1.15)))


def _flow(groups: Sequence[int], width: float, height: float) -> tuple[float, list[Point]]:
    """The largest tile at which groups of so many tiles fit an area in lines, and each group's corner."""
    for size in range(46, 2, -1):
        x, y, corners = 0.0, 0.0, []
        for count in groups:
            if x and x + count * size > width:
                x, y = 0, y + size * (TILE_SHAPE + 0.5)
            corners.append((x, y))
            x += (count + 0.2) * size
        if y + size * (TILE_SHAPE + 0.4) <= height:
            break
    return size, corners


def _glow(panel: Panel, x: float, y: float, width: float, height: float) -> None:
    """Behind what is new since the viewer's last decision."""
    panel.rect(x, y, width, height, tint(GOLD, 0.35), radius=4)


def _tile_region(panel: Panel, name: str, label: str, x: float, y: float, size: float) -> None:
    panel.region(name, label, x - 1.5, y - 1.5, size + 3, size * TILE_SHAPE + 3)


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
    STORY = AleaStory
    story: AleaStory | None

    def paint(self) -> None:
        state, scene = self.state, self.scene
        self.marks = self.story.marks if self.story else []
        self.placed = Counter(mark for mark in self.marks if isinstance(mark, Placed))
        self.box, self.seats = self.narrator.box, range(self.narrator.box.num_players)
        self.over = bool(state.seat == OVER)
        scene.stage = f"Round {state.round + 1} of {self.box.rounds}"
        if self.over:
            scene.reason = self.tie_break() or scene.reason
        else:
            self.announce(TASKS[Phase(state.phase)])
            scene.hint = HINTS[Phase(state.phase)]
        self.turn(scene.panel(130, 0))
        halls = scene.panel(78 + 24 * max(len(self.seats), 3), 0)
        self.temple(halls, 0, 256)
        self.senate(halls, 264, 256)
        self.castrum(scene.panel(136, 0))
        square = scene.panel(188, 0)
        self.forum(square, 420)
        self.latrine(square, 428, 92)
        self.estates(sum(panel.height + GAP for panel in scene.panels))
        self.offer_actions()

    def tie_break(self) -> str:
        """A18, if it was needed."""
        scores = [score(self.state, self.box, seat) for seat in self.seats]
        level = [seat for seat in self.seats if scores[seat] == max(scores)]
        values = [f"P{seat} has {self.state.players[seat].housing.homeless_value}" for seat in level]
        rule = f"A tie on {max(scores)} points goes to the highest value of patricians without a home"
        return f"{rule}: {listing(values)}." if len(level) > 1 else ""

    def turn(self, panel: Panel) -> None:
        panel.frame()
        phase = Phase(self.state.phase)
        if self.over:
            panel.text(WIDTH / 2, 38, self.scene.status, 22, INK, "middle", bold=True, fit=WIDTH - 30)
            panel.paragraph(WIDTH / 2, 74, self.scene.reason, WIDTH - 40, 15, INK, "middle")
        elif phase == Phase.SENATE:
            self.senate_cards(panel)
        elif phase in AWARDS:
            panel.paragraph(WIDTH / 2, 52, AWARDS[phase], 400, 15, INK, "middle")
        else:
            self.roll(panel)

    def roll(self, panel: Panel) -> None:
        state, seat = self.state, int(self.state.seat)
        tokens, step = state.players[seat].estate.tokens, min(63, 504 / int(self.box.dice))
        badge(panel, 29, 22, seat, 21)
        panel.text(52, 22, "rolled" + (", and the round is closing" if state.closing else ""), 15)
        if self.marks:
            _glow(panel, 14, 41, 12, 12)
            panel.text(32, 47, "marks what is new", 12.5, MUTED)
        dice = [(face, copy < state.marked[face]) for face in range(1, BY_FACE) for copy in range(state.roll[face])]
        for index, (face, marked) in enumerate(dice):
            x, size, reach = 8 + (index + 0.5) * step, step * 0.7, step / 2 - 1.5
            die(panel, x, 96 - 4 * marked, size, face, tint(SEATS[seat], 0.55) if marked else SEATS[seat])
            if marked:
                panel.text(x, 120, "marked", size / 3.6, INK, "middle")
            else:
                panel.region(f"die {face}", f"A die showing {face}", x - reach, 96 - reach, 2 * reach, 2 * reach, 11)
        if tokens:
            button(panel, "reroll", "Re-roll", 384, 4, 130, 60, f"costs 1 of {counted(tokens, 'token')}")

    def senate_cards(self, panel: Panel) -> None:
        sitting = self.state.sittings[self.state.num_sittings - 1]
        for index, kind in enumerate(sitting.cards[sitting.picks : CARDS_DRAWN]):
            x, width = 10 + index * 169, 162
            if not self.legal:
                card(panel, x, 10, width, 110)
                continue
            name, effect = CARDS[Card(kind)]
            panel.rect(x, 10, width, 110, tint(CARD_BACK, 0.9), CARD_BACK, radius=5)
            panel.text(x + width / 2, 30, name, 16, CARD_BACK, "middle", bold=True)
            panel.paragraph(x + width / 2, 57, effect, width - 14, 14, INK, "middle")
            panel.region(f"card {kind}", name, x, 10, width, 110)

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
        if not bidders[0][0]:
            self.temple_result(panel, x)
        for row, (_, seat) in enumerate(bid for bid in bidders if bid[0]):
            player, y = state.players[seat], 64 + 24 * row
            if self.placed[Placed(seat, "temple")]:
                _glow(panel, x + 20, y - 11.5, width - 40, 23)
            badge(panel, x + 36, y, seat)
            _heap(panel, x + 60, y, 15, 48, int(player.temple_dice), seat)
            panel.text(x + 121, y, f"sum {player.temple_sum}", 12.5, bold=bool(seat == state.top_bidder))
            tiles: list[object] = ["?"] * state.players[seat].tiles_drawn
            if seat == self.seat:
                tiles = [box.fortuna_value[kind] for kind in numbers_in(player.drawn)]
            for offset, value in zip(spread(len(tiles), 18, 48), tiles, strict=True):
                _coin(panel, x + 177 + offset, y, value)

    def temple_result(self, panel: Panel, x: float) -> None:
        """The rules clear the Temple in the step that ends the round, so the story has to recall it."""
        is_new = any(isinstance(mark, Won) and mark.prize == "fortuna" for mark in self.marks)
        if self.story and (is_new or self.state.phase > Phase.MARK):
            for row, (seat, stake) in enumerate(sorted(self.story.temple.items(), key=lambda bid: -bid[1].temple_dice)):
                y = 64 + 24 * row
                badge(panel, x + 36, y, seat)
                panel.text(x + 53, y, f"{dice_text(stake.temple_dice)}, sum {stake.temple_sum}: kept", 12.5, fit=136)
                for index, value in enumerate(stake.fortuna):
                    _coin(panel, x + 202 + 19 * index, y, value)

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
            if self.placed[Placed(seat, "senate")]:
                _glow(panel, x + 20, y - 13, width - 40, 26)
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
        size = min(57.0, 246 / len(self.seats) - 4)
        left = WIDTH - 26 - len(self.seats) * (size + 4)
        self.groups(panel, 30, 36, left - 38, bottom - 40)
        for index, tile in enumerate(sorted(state.provinces.tiles[: state.provinces.count])):
            corner = left + index * (size + 4), 73 - size * TILE_SHAPE / 2
            self.province(panel, *corner, size, tile)
            if self.legal and state.phase == Phase.CASTRUM:
                _tile_region(panel, f"province {tile}", self.narrator.province(tile), *corner, size)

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
            if self.placed[Placed(seat, "castrum", face)]:
                _glow(panel, x - 2, y - size * 0.6, (count + 1.3) * size + 3, size * 1.2)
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
            placed = Placed(owner, "forum", int(state.forum.faces[column]))
            if self.placed[placed]:  # a new die goes in to the left of its equals
                self.placed[placed] -= 1
                _glow(panel, x - step / 2 + 8, 33, step - 16, 50)
            die(panel, x, 50, min(29, step - 13), state.forum.faces[column], SEATS[owner])
            badge(panel, x, 74, owner, min(15, step * 0.38))
        rule = "One die, 1+4 or 2+3: the lowest dice pick a patrician first"
        _footing(panel, 1, width - 2, rule)
        panel.region("forum", f"Forum: {rule}", 2, 2, width - 4, panel.height - 4)
        size = min(57, (width - 12) / columns - 4)
        for index, tile in enumerate(sorted(state.patricians.tiles[: state.patricians.count])):
            x, y = (width + 4 - columns * (size + 4)) / 2 + index * (size + 4), 127.5 - size * TILE_SHAPE / 2
            self.patrician(panel, x, y, size, tile)
            if self.legal and state.phase == Phase.FORUM:
                _tile_region(panel, f"patrician {tile}", self.narrator.patrician(tile), x, y, size)

    def latrine(self, panel: Panel, x: float, width: float) -> None:
        panel.rect(x + 4, 44, width - 8, panel.height - 64, PANEL, STONE)
        panel.polygon([(x, 28), (x + width / 2, 10), (x + width - 1, 28)], ROOF, BRICK)
        panel.rect(x + 1, 28, width - 3, 20, SAND, STONE)
        panel.text(x + width / 2, 38, "LATRINE", 13.5, INK, "middle", bold=True)
        _footing(panel, x, width - 1, "A token a die")
        panel.region("latrine", "Latrine: only when no building takes a die", x + 1, 8, width - 3, panel.height - 10)
        for row, seat in enumerate(seat for seat in self.seats if self.state.players[seat].latrine):
            if self.placed[Placed(seat, "latrine")]:
                _glow(panel, x + 6, 52 + 21 * row, width - 12, 20)
            badge(panel, x + 21, 62 + 21 * row, seat)
            _heap(panel, x + 44, 62 + 21 * row, 14, 32, int(self.state.players[seat].latrine), seat)

    def province(self, panel: Panel, x: float, y: float, size: float, tile: int | None) -> None:
        """`None` is a Colony."""
        colour, value = (GREY, 1) if tile is None else (self.box.province_colour[tile], self.box.province_value[tile])
        fill, ink, middle = TILE_COLOURS[colour], TILE_INKS[colour], x + size / 2
        panel.rect(x, y, size, size * TILE_SHAPE, fill, blend(fill, INK, 0.3), radius=size * 0.1)
        panel.polygon(scaled(_HOUSE, middle, y + size * 0.48, size * 0.42), tint(fill, 0.88))
        panel.text(middle, y + size * 0.56, value, size * 0.44, INK, "middle", bold=True)
        name = "Colony" if tile is None else "grey: any" if colour == GREY else COLOUR_NAMES[colour]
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

    def estates(self, room: float) -> None:
        """Each Senate card that the viewer knows takes a line, and the players share the rest of the room evenly."""
        players, known = self.state.players, [self.over or seat == self.seat for seat in self.seats]
        cards = [[Card(kind) for kind in numbers_in(players[seat].estate.cards)] * known[seat] for seat in self.seats]
        lines = sum(len(set(held)) for held in cards)
        line = min(16, (room - 108 * len(self.seats)) // max(lines, 1))
        for place in self.seats:
            seat = (place + (self.seat or 0)) % len(self.seats)
            height = (room - line * lines) / len(self.seats) - GAP
            panel = self.estate(seat, height + line * len(set(cards[seat])), known[seat])
            self.homes(panel, seat, cards[seat], height - 61)
            self.reserves(panel, seat, height - 13, known[seat])
            for row, (kind, copies) in enumerate(Counter(cards[seat]).items()):
                (name, effect), y = CARDS[kind], height + (row + 0.5) * line - 5
                end = panel.text(14, y, name + f" ({copies})" * (copies > 1), line * 0.8, CARD_BACK, bold=True)
                panel.text(end + 6, y, effect, line * 0.8)

    def estate(self, seat: int, height: float, known: bool) -> Panel:
        state, estate = self.state, self.state.players[seat].estate
        fortuna = f"{counted(estate.fortuna_tiles, 'Fortuna tile')} worth {estate.fortuna_points}"
        note = f"{counted(estate.tokens, 'token')}, {fortuna}"
        panel = self.seat_panel(seat, height, 1, note + (", began the round" if seat == state.starter else ""))
        points = score(state, self.box, seat) if known else open_score(state, seat)
        panel.text(WIDTH - 14, 20, counted(points, "point"), 15, INK, "end", bold=True)
        return panel

    def homes(self, panel: Panel, seat: int, cards: list[Card], height: float) -> None:
        """Each province with those who live in it, and what they score together; then the homeless."""
        tiles = tiles_of(self.state.province_owners, seat), tiles_of(self.state.patrician_owners, seat)
        homes, homeless = housing(self.box, *tiles, cards)
        if not homes and not homeless:
            panel.text(14, 36 + height / 2, "No provinces or patricians yet", 12.5, tint(MUTED, 0.2))
        size, corners = _flow([1 + len(home.residents) for home in homes] + [1] * len(homeless), WIDTH - 28, height)
        groups = [(home, home.residents) for home in homes] + [(None, [one]) for one in homeless]
        for (home, residents), (x, y) in zip(groups, corners, strict=True):
            x, y, width = x + 14, y + 36, (len(residents) + bool(home)) * size
            won = [Won(seat, "patrician", one.tile) for one in residents]
            won += [Won(seat, "province", home.tile)] if home and home.tile is not None else []
            ground = tint(GOLD, 0.35) if any(one in self.marks for one in won) else SAND if home else None
            panel.rect(x - size * 0.06, y - 2, width + size * 0.12, size * (TILE_SHAPE + 0.42), ground, radius=4)
            caption = "no home"
            if home:
                self.province(panel, x, y, size, home.tile)
                caption = counted(home.points, "point") if residents else f"empty: {home.points}"
            for place, one in enumerate(residents, bool(home)):
                self.patrician(panel, x + place * size, y, size, one.tile)
            foot = y + size * (TILE_SHAPE + 0.18)
            panel.text(x + width / 2, foot, caption, size * 0.27, INK if home else BRICK, "middle", fit=width + 3)

    def reserves(self, panel: Panel, seat: int, y: float, known: bool) -> None:
        """The dice in hand, the prizes that are no tiles, and the cards that the viewer does not know."""
        player = self.state.players[seat]
        end = panel.text(14, y, f"{player.hand} in hand", 12, MUTED)
        _heap(panel, end + 12, y, 12, 91, int(player.hand), seat)
        won = [mark for mark in self.marks if isinstance(mark, Won) and mark.seat == seat]
        fortuna = "+".join(str(mark.number) for mark in won if mark.prize == "fortuna")
        words = [f"Fortuna {fortuna}"] * bool(fortuna) + ["a card" for mark in won if mark.prize == "card"]
        words += [counted(mark.number, "token") for mark in won if mark.prize == "tokens"]
        if words:
            text = f"won {listing(words)}"
            _glow(panel, 178, y - 8.5, min(width_of(text, 12), 196) + 10, 17)
            panel.text(183, y, text, 12, fit=196)
        if player.card_count and not known:
            panel.text(WIDTH - 12, y, f"+ {counted(player.card_count, 'secret card')}", 12, CARD_BACK, "end", bold=True)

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
            cost = "Marking a die commits you to a re-roll, which costs 1 token."
            self.scene.notes |= {action: cost for action in self.legal if within(actions.mark, action)}
            self.scene.notes["reroll"] = "First select the dice to roll again, then Re-roll. It costs 1 token."
            for faces in self.selections():
                marks = [actions.mark.start + face - 1 for face in faces]
                offer([*marks, actions.reroll.start], "reroll", [f"die {face}" for face in faces])
