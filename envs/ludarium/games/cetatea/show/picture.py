"""Cetatea drawn: the turn, the track inside the citadel's seven bastions, the time map, and the players."""

import math

from ludarium.authoring import NOBODY, OVER, counted, listing, within
from ludarium.games.cetatea.rules.conflicts import attacker_wins_tie
from ludarium.games.cetatea.rules.hands import holds
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import LYING, NONE, CetateaPosition, Phase
from ludarium.games.cetatea.show.emblems import gem_emblem, site_emblem, trap_emblem
from ludarium.games.cetatea.show.map_layout import free_sides, lay_out
from ludarium.games.cetatea.show.news import draw_news
from ludarium.games.cetatea.show.story import CetateaStory, Trail
from ludarium.games.cetatea.show.text import CetateaNarrator
from ludarium.render import GAP, WIDTH, Painter, Panel, Point
from ludarium.render.palette import BRICK, GOLD, INK, MUTED, PANEL, RULE, SAND, SEATS, STONE, WHITE, blend, tint
from ludarium.render.pieces import arrow, badge, button, card, polar, scaled, spread, star

BASTIONS = 7
CENTRE = WIDTH / 2, 260
INNER, OUTER = 142, 194
COURT = INNER - 30  # no pawn comes nearer to the centre
NEWS = 84  # that panel's height
CHOICES = 96  # where the row of buttons begins
GRASS, PORTAL, SKY = "#dfe3c4", "#4a4486", "#eef0f6"
FORWARD, BACK = "#2c6b3f", "#9c2f2f"
_BASTION = ((211, -0.5), (212, -0.2), (230, -0.23), (254, 0), (230, 0.23), (212, 0.2))  # radius, share of a side
_SHIELD = ((-1, -0.85), (0, -1.05), (1, -0.85), (1, 0.35), (0, 1.15), (-1, 0.35))


def _pawn(panel: Panel, turns: float, seat: int, outside: bool = False) -> None:
    """A pin that points at its square, from the courtyard or from outside the track."""
    x, y = polar(*CENTRE, OUTER + 28 if outside else INNER - 17, turns)
    turns += 0.5 * outside
    head = [polar(x, y, 12.5, turns + 0.14 + step * 0.72 / 20) for step in range(21)]
    panel.polygon([*head, polar(x, y, 21, turns)], SEATS[seat], WHITE, weight=1.2)
    panel.text(x, y, f"P{seat}", 12, WHITE, "middle", bold=True)


def _soldier(panel: Panel, x: float, y: float, seat: int) -> None:
    panel.polygon(scaled(_SHIELD, x, y, 11), SEATS[seat], WHITE, weight=1.5)
    panel.text(x, y - 1, f"P{seat}", 12, WHITE, "middle", bold=True)


class CetateaPainter(Painter[CetateaPosition, CetateaNarrator]):
    STORY = CetateaStory
    story: CetateaStory | None

    def paint(self) -> None:
        state, scene = self.state, self.scene
        self.marks = self.story.marks if self.story else []
        self.box, self.seats = self.narrator.box, range(self.narrator.box.num_players)
        scene.stage = f"Round {state.round + 1} of {self.box.rounds}, turn {state.turn}"
        if state.seat != OVER:
            task, scene.hint = self.task()
            self.announce(task)
        self.turn(scene.panel(164, 0))
        if self.story:
            draw_news(scene.panel(NEWS, 1), self.story)
        self.time_map(scene.panel(308 if self.story else 308 + NEWS + GAP, 1))
        self.track(scene.panel(516, 0))
        for place in self.seats:
            self.player((place + (self.seat or 0)) % len(self.seats))

    def task(self) -> tuple[str, str]:
        """What is being decided, and what a newcomer needs to know for it."""
        state, box = self.state, self.box
        mover, rival = f"player {state.mover}", f"player {state.rival}"
        square, place = state.players[state.mover].pawn, box.places[state.players[state.mover].soldier].label
        prize = f"position {place}" if state.gate == NONE else f"gate {square}"
        holds_trap = len(self.legal) != 1
        match Phase(state.phase):
            case Phase.ATTACK:
                hint = "They turn up a main card. The higher card wins a move of as many steps as the difference."
                return "choose whom to attack", hint
            case Phase.MARCH:
                hint = "Choose a ringed position on the time map. Pick up treasures, and carry them to the exit."
                return f"march {counted(int(state.moves[state.moves_begun - 1].steps), 'step')}", hint
            case Phase.LAY:
                return f"lay a card against {rival} for {prize}", self.battle_rule()
            case Phase.ANSWER:
                return f"defend {prize} against {mover}", self.battle_rule()
            case Phase.SEAL:
                hint = f"A seal scores {box.points.seal}, or is spent to take its gate from whoever conquers it."
                return "choose the gate of a new seal", hint
            case Phase.RETAKE:
                hint = f"Spending it takes the gate, worth {box.points.gate}, from {mover} at once."
                return f"spend a seal for {prize}, or pass", f"{hint} A seal that is kept scores {box.points.seal}."
            case Phase.MEETING_TRAP if holds_trap:
                hint = f"Trap {square} adds {box.duel_bonus} to your roll. The winner advances by the difference."
                return f"play trap {square} in the die duel with {rival}, or pass", hint
            case Phase.TRAP if holds_trap:
                hint = f"The victim's pawn goes back {box.setback}, and the treasure that they carry is lost."
                return f"play trap {square}, or pass", hint
        return f"pass, as you do not hold trap {square}", ""

    def battle_rule(self) -> str:
        state, box = self.state, self.box
        low, high = box.battle_value[0], box.battle_value[box.battle_cards - 1]
        tie = state.mover if attacker_wins_tie(state, box) else state.rival
        wins_tie = "You win" if tie == self.seat else f"P{tie} wins"
        return f"The higher card wins, but {low} beats {high}. {wins_tie} a tie. Both cards are then spent."

    def stakes(self) -> str:
        """What helps with the decision, and would be out of sight on a phone."""
        state, box = self.state, self.box
        if state.phase == Phase.MARCH:
            carried = state.players[state.seat].carried
            load = f"treasure worth {carried}" if carried else "no treasure"
            return f"P{state.seat}'s pawn has advanced. Now its soldier, which carries {load}, marches as far."
        if state.phase == Phase.ATTACK:
            unturned = [str(box.main_value[one]) for one in range(box.main_cards) if holds(state.unturned, one)]
            return f"Each duel of main cards wins one of this turn's moves. Still face down: {' '.join(unturned)}."
        if state.phase == Phase.TRAP:
            return f"The pawns: {listing(f'P{seat} on {state.players[seat].pawn}' for seat in self.seats)}."
        if state.phase not in (Phase.LAY, Phase.ANSWER):
            return "" if self.legal else self.scene.status
        other = state.mover if state.phase == Phase.ANSWER else state.rival
        hand = state.players[other].battle_cards
        values = " ".join(str(box.battle_value[one]) for one in range(box.battle_cards) if holds(hand, one))
        cards = f"P{other}'s card {'is' if state.phase == Phase.ANSWER else 'will be'} one of {values}."
        if state.gate != NONE:
            holder = state.holder[box.gate_square[state.gate]]
            gate = "is free" if holder == NOBODY else f"is P{holder}'s"
            return f"{cards} The gate {gate}. If P{state.mover} wins, it takes the gate ({box.points.gate}) and a seal."
        loads = " and ".join(f"P{seat} carries {state.players[seat].carried}" for seat in (state.mover, state.rival))
        return f"{cards} The winner gains a seal and the loser's treasure: {loads}."

    def turn(self, panel: Panel) -> None:
        state, box = self.state, self.box
        panel.frame()
        if state.seat == OVER:
            panel.text(WIDTH / 2, 62, self.scene.status, 22, INK, "middle", bold=True, fit=WIDTH - 30)
            panel.paragraph(WIDTH / 2, 100, self.scene.reason, WIDTH - 40, 15, INK, "middle")
            return
        self.moves(panel)
        left = self.duel(panel)
        choices = [action for action in self.legal if not within(box.actions.march, action)]
        width = min(66 if state.phase in (Phase.LAY, Phase.ANSWER) else 170, (WIDTH - 6 - left) / max(1, len(choices)))
        for index, action in enumerate(choices):
            self.choice(panel, action, left + index * width, width - 6)
        panel.paragraph(14, 65, self.stakes(), WIDTH - 28, 14, INK)

    def moves(self, panel: Panel) -> None:
        """This turn's, in the order of the duels that won them."""
        state, count = self.state, int(self.box.main_cards) - 1
        step, chain = min(100, (WIDTH - 18) / count), self.story.chain if self.story else []
        for index in range(count):
            x, now, move = 11 + index * step, index == state.moves_begun - 1, state.moves[index]
            panel.rect(x, 8, step - 4, 40, SAND if now else None, INK if now else RULE, radius=8, weight=1 + now / 2)
            if index >= state.moves_won:
                panel.text(x + step / 2 - 2, 28, f"move {index + 1}", 12, tint(MUTED, 0.3), "middle", fit=step - 10)
                continue
            y, left = 20 if chain else 28, x + min(34, step * 0.62)
            badge(panel, x + min(18, step * 0.33), y, move.seat, min(16, step * 0.32))
            words = counted(int(move.steps), "step") if step > 70 else move.steps
            end = panel.text(left, y, words, 13, bold=bool(now), fit=max(step - 40, 10))
            if index < state.moves_begun - 1:
                panel.line([(left - 1, y), (end + 1, y)], MUTED)
            if chain:
                panel.text(x + step / 2 - 2, 38, chain[index], 12, MUTED, "middle", fit=step - 10)

    def duel(self, panel: Panel) -> float:
        """The card that is on the table, if any. Returns where the room beside it begins."""
        state, box = self.state, self.box
        face: int | None
        if state.phase == Phase.ATTACK:
            face, words = box.main_value[state.card_up], "main card"
        elif state.laid != NONE:
            face, words = box.battle_value[state.laid] if state.mover == self.seat else None, "hidden card"
        else:
            return 14
        card(panel, 14, CHOICES, 44, 60, face, SEATS[state.mover])
        panel.paragraph(63, CHOICES + 15, f"P{state.mover}'s {words}", 44)
        return 114

    def choice(self, panel: Panel, action: int, x: float, width: float) -> None:
        state, box, actions = self.state, self.box, self.box.actions
        name = self.narrator.action_name(state, action)
        self.scene.offer(action, name)
        if within(actions.card, action):
            card(panel, x, CHOICES, width, 60, box.battle_value[action - actions.card.start], SEATS[state.seat])
            panel.region(name, name, x, CHOICES, width, 60)
            return
        label, note = name.capitalize(), ""
        if within(actions.attack, action):
            other = (state.seat + action - actions.attack.start + 1) % box.num_players
            label, note = f"Attack P{other}", f"{state.players[other].face_down} face down"
        elif within(actions.seal, action):
            holder = state.holder[box.gate_square[action - actions.seal.start]]
            label, note = label.replace("Seal", "Gate"), "free" if holder == NOBODY else f"held by P{holder}"
        elif within(actions.retake, action):
            label = "Spend the seal"
        elif action == actions.trap.start:
            label = "Play the trap"
        elif within(actions.trap, action):
            other = (state.seat + action - actions.trap.start) % box.num_players
            label, note = f"Trap P{other}", f"carries {state.players[other].carried}"
        button(panel, name, label, x, CHOICES, width, 60, note)

    def track(self, panel: Panel) -> None:
        box, last = self.box, int(self.box.last_square)
        wall = [polar(*CENTRE, r, (side + share) / BASTIONS) for side in range(BASTIONS) for r, share in _BASTION]
        panel.polygon(wall, GRASS, BRICK, weight=7)
        panel.polygon(wall, None, tint(BRICK, 0.45), weight=4.5)
        panel.circle(*CENTRE, INNER, PANEL)
        self.arc = 1 / (last + 4)
        self.zoom = min(1, 0.25 + 24 * self.arc)
        squares = [min(int(self.state.players[seat].pawn), last + 1) for seat in self.seats]
        bearings = [self.bearing(square + (square > last) / 2) for square in squares]
        crowding = [seat for seat in self.seats if squares[seat] and squares[seat] in squares[:seat]]
        for seat in crowding:
            _pawn(panel, bearings[seat], seat, outside=True)
        for square in range(1, last + 1):
            self.square(panel, square)
        self.start(panel)
        self.sector(panel, self.bearing(last + 1.5), 2 * self.arc, INK)
        x, y = polar(*CENTRE, (INNER + OUTER) / 2, self.bearing(last + 1.5))
        panel.text(x, y + 10, "Finish", 13 * self.zoom, WHITE, "middle", bold=True)
        panel.text(x, y - 8, f"+{box.points.finish}", 12 * self.zoom, WHITE, "middle")
        self.sites(panel)
        for seat in self.seats:
            self.pawn_trail(panel, seat, bearings[seat])
        for seat in self.seats:
            if squares[seat] and seat not in crowding:
                _pawn(panel, bearings[seat], seat)
        self.key(panel)

    def pawn_trail(self, panel: Panel, seat: int, end: float) -> None:
        """From where the pawn stood at the viewer's last decision."""
        origins = [mark.origin for mark in self.marks if isinstance(mark, Trail) and mark[:2] == (seat, "pawn")]
        if origins and (start := self.bearing(origins[0])) != end:
            radius = INNER - 6 - 22 * seat / len(self.seats)
            trail = [polar(*CENTRE, radius, start + (end - start) * step / 40) for step in range(41)]
            panel.line(trail, tint(SEATS[seat], 0.4), 2.5)
            panel.circle(*trail[0], 3.5, SEATS[seat])

    def start(self, panel: Panel) -> None:
        """Square 0 is twice as wide as the others, and the pawns on it stand inside."""
        turns, zoom = self.bearing(-0.5), self.zoom
        self.sector(panel, turns, 2 * self.arc, PANEL)
        panel.text(*polar(*CENTRE, OUTER - 10, turns), "Start", 13 * zoom, INK, "middle", bold=True)
        waiting = [seat for seat in self.seats if self.state.players[seat].pawn == 0]
        across, size = (2, 15) if len(waiting) <= 4 else (3, 12)
        for index, seat in enumerate(waiting):
            x, y = polar(*CENTRE, OUTER - 26 - index // across * 16, turns)
            badge(panel, x + (index % across - (min(across, len(waiting)) - 1) / 2) * size * 1.55, y, seat, size)

    def bearing(self, square: float) -> float:
        """The track runs clockwise from the bottom, where the finish lies beside the start."""
        return 0.5 + (square + 1.5) * self.arc

    def sector(self, panel: Panel, turns: float, arc: float, fill: str) -> None:
        edge = [turns + arc * (step / 6 - 0.5) for step in range(7)]
        outline = [polar(*CENTRE, OUTER, at) for at in edge] + [polar(*CENTRE, INNER, at) for at in reversed(edge)]
        panel.polygon(outline, fill, blend(STONE, INK, 0.2))

    def square(self, panel: Panel, number: int) -> None:
        state, square, turns, zoom = self.state, self.box.squares[number], self.bearing(number), self.zoom
        holder, is_site = int(state.holder[number]), square.gate != NONE or square.is_objective
        plain = SAND if is_site else PANEL
        self.sector(panel, turns, self.arc, plain if holder == NOBODY else tint(SEATS[holder], 0.75))
        panel.text(*polar(*CENTRE, OUTER - 14, turns), number, 14 * zoom, INK, "middle", bold=True)
        if is_site:
            colour = MUTED if holder == NOBODY else SEATS[holder]
            site_emblem(panel, *polar(*CENTRE, INNER + 16, turns), 8.5 * zoom, square.gate != NONE, colour)
        if square.index:
            x, y = polar(*CENTRE, OUTER + 8 if is_site else INNER + 16, turns)
            colour = FORWARD if square.index > 0 else BACK
            panel.rect(x - 11 * zoom, y - 8 * zoom, 22 * zoom, 16 * zoom, tint(colour, 0.88), colour, radius=3 * zoom)
            panel.text(x, y, f"{square.index:+}", 12 * zoom, colour, "middle", bold=True, fit=20 * zoom)
        if square.trap != NONE and holds(state.unplayed, square.trap):
            own = self.seat is not None and holds(state.players[self.seat].traps, square.trap)
            trap_emblem(
                panel,
                *polar(*CENTRE, OUTER + 3, turns + self.arc * 0.3 * bool(square.index and is_site)),
                6.5 * zoom,
                own,
            )

    def sites(self, panel: Panel) -> None:
        """The courtyard lists who holds what."""
        track = self.narrator.components.track
        names = dict(sorted((dict.fromkeys(track.gates, "Gate") | track.objectives).items()))
        step = min(14.5, 168 / len(names))
        for row, (square, name) in enumerate(names.items()):
            down = (row - (len(names) - 1) / 2) * step
            x, y = CENTRE[0] - 72, CENTRE[1] + down
            holder, is_gate = int(self.state.holder[square]), square in track.gates
            if holder == NOBODY:
                site_emblem(panel, x + 11, y, step * 0.33, is_gate, MUTED)
            else:
                badge(panel, x + 11, y, holder, step * 0.88)
            panel.text(x + 37, y, square, step * 0.82, MUTED, "end")
            room = 31 + math.sqrt(COURT**2 - (abs(down) + step / 2) ** 2)
            panel.text(x + 41, y, name, step * 0.82, bold=is_gate, fit=room)

    def key(self, panel: Panel) -> None:
        points, bottom = self.box.points, panel.height - 10
        panel.text(4, 14, "The citadel", 15, bold=True)
        panel.text(WIDTH - 4, 12, "+2, -1: a pawn that lands", 12, MUTED, "end")
        panel.text(WIDTH - 4, 28, "there moves by so much", 12, MUTED, "end")
        for row, (is_gate, words) in enumerate(
            ((True, f"gate: {points.gate}"), (False, f"objective: {points.objective}"))
        ):
            site_emblem(panel, 11, bottom - 18 + 18 * row, 6, is_gate, MUTED)
            panel.text(23, bottom - 18 + 18 * row, f"{words} points", 12, MUTED)
        trap_emblem(panel, WIDTH - 102, bottom, 6, False)
        panel.text(WIDTH - 91, bottom, "trap not played", 12, MUTED)
        if self.seat is not None:
            trap_emblem(panel, WIDTH - 102, bottom - 18, 6, True)
            panel.text(WIDTH - 91, bottom - 18, "your trap", 12, MUTED)

    def time_map(self, panel: Panel) -> None:
        state, box, network = self.state, self.box, self.narrator.components.time_map.network
        panel.rect(1, 1, WIDTH - 2, panel.height - 2, SKY, RULE, radius=8)
        panel.text(14, 19, "The time map", 15, bold=True)
        panel.text(WIDTH - 14, 19, "Stars connect. Treasures score once carried to the exit.", 12, MUTED, "end")
        size = 13 if network.places <= 40 else 10.5
        points = [(x + 48, y + 64) for x, y in lay_out(network, WIDTH - 80, panel.height - 102, size * 3.3)]
        for one, other in network.links:
            panel.line([points[one], points[other]], tint(PORTAL, 0.6), 3)
        at = {int(box.places[place].label): point for place, point in enumerate(points)}
        for mark in self.marks:
            if isinstance(mark, Trail) and mark.piece == "soldier":
                arrow(panel, at[mark.origin], at[mark.target], tint(SEATS[mark.seat], 0.25), size + 3)
        panel.foreground()
        for place, (x, y) in enumerate(points):
            label, is_portal = box.places[place].label, place in (network.start, network.exit)
            fill = next((SEATS[seat] for seat in self.seats if state.players[seat].soldier == place), None)
            if is_portal:
                panel.circle(x, y, size + 7, SKY, PORTAL, weight=1.5)
                panel.circle(x, y, size + 4, PORTAL)
                panel.text(x, y - 6, "start" if place == network.start else "exit", size * 0.85, WHITE, "middle")
            elif place in network.stars:
                panel.polygon(star(x, y, size * 1.55, 5, 0.58), fill or tint(GOLD, 0.7), PORTAL, weight=1.2)
            else:
                panel.circle(x, y, size, fill or WHITE, PORTAL, weight=1.2)
            ink = WHITE if is_portal or fill else INK
            panel.text(x, y + 6 * is_portal, label, size * 0.95, ink, "middle", bold=is_portal, fit=size * 1.7)
            if (action := int(box.actions.march.start) + place) in self.legal:
                reach = size * 2.3
                panel.region(f"place {place}", f"march {label}", x - reach, y - reach, 2 * reach, 2 * reach, reach)
                self.scene.offer(action, f"place {place}")
        self.markers(panel, points, size)

    def markers(self, panel: Panel, points: list[Point], size: float) -> None:
        """Treasures and soldiers stand beside their positions, clear of the roads."""
        state, box, distance = self.state, self.box, size + 8
        sides = free_sides(self.narrator.components.time_map.network, tuple(points), distance)
        for place, (x, y) in enumerate(points):
            treasure, free = box.places[place].treasure, list(sides[place])
            if treasure != NONE and state.carrier[treasure] == LYING:
                gem_emblem(panel, *polar(x, y, distance, free.pop(0)), size * 0.9, box.treasure_value[treasure])
            crowd = [seat for seat in self.seats if state.players[seat].soldier == place]
            middle, reach = free[0], distance
            if place == box.start:
                middle, reach = 0.75 if x < min(points)[0] + 12 else middle, size + 18
            for index, seat in enumerate(crowd):
                _soldier(panel, *polar(x, y, reach, middle + (index - (len(crowd) - 1) / 2) * 3.8 / reach), seat)

    def player(self, seat: int) -> None:
        state, box, player = self.state, self.box, self.state.players[seat]
        note = f"{counted(player.gates, 'gate')}, {counted(player.objectives, 'objective')}, {player.saved} saved"
        panel = self.seat_panel(seat, 90.66, note=note)
        panel.text(WIDTH - 14, 20, counted(score(state, box, seat), "point"), 15, INK, "end", bold=True)

        panel.text(14, 49, "Battle cards", 12, MUTED)
        width = min(20, 200 / int(box.battle_cards))
        for one, offset in enumerate(spread(box.battle_cards, 23, 190)):
            if holds(player.battle_cards, one):
                card(panel, 88 + offset, 37, width, 24, box.battle_value[one], SEATS[seat])
            else:
                panel.rect(88 + offset, 37, width, 24, None, RULE, radius=3)
        traps = [box.trap_square[trap] for trap in range(box.traps) if holds(player.traps, trap)]
        panel.text(312, 49, "Traps" if traps else "No traps", 12, MUTED)
        for square, offset in zip(traps, spread(len(traps), 26, 132), strict=True):
            card(panel, 350 + offset, 37, min(23, 150 / len(traps)), 24, square if seat == self.seat else None)

        carried = [box.treasure_value[one] for one in range(box.treasures) if state.carrier[one] == seat]
        panel.text(14, 75, "Carries" if carried else "Carries no treasure", 12, MUTED)
        for value, offset in zip(carried, spread(len(carried), 28, 120), strict=True):
            gem_emblem(panel, 74 + offset, 75, 11, value)
        seals = [f"{player.seals[g]} for gate {box.gate_square[g]}" for g in range(box.gates) if player.seals[g]]
        panel.text(WIDTH - 14, 75, f"Seals: {', '.join(seals) or 'none'}", 12, MUTED, "end", fit=296)
