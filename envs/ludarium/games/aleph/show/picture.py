"""Aleph drawn: the board, with the viewer's camp at the bottom, and the two armies."""

from string import ascii_lowercase

from ludarium.authoring import NOBODY, OVER, column_of, counted, row_of, within
from ludarium.games.aleph.encoding.actions import move_of
from ludarium.games.aleph.rules.cells import contains
from ludarium.games.aleph.rules.components import Values
from ludarium.games.aleph.rules.geometry import OFF_BOARD, reaches, turned
from ludarium.games.aleph.rules.muster import holds_aleph, recruit_kind, task_of
from ludarium.games.aleph.rules.state import MAX_KINDS, AlephPosition, Figure, Phase, Task, has
from ludarium.games.aleph.show.story import AlephStory, Blow, Move
from ludarium.games.aleph.show.text import LETTERS, AlephNarrator
from ludarium.render import WIDTH, Painter, Panel, Point, width_of
from ludarium.render.palette import BRONZE, GOLD, INK, MUTED, PANEL, RULE, SAND, SEATS, STONE, WHITE, blend, tint
from ludarium.render.pieces import arrow, button, polar, scaled, star

BOARD = 488  # the longer side
ROSTER = 318
RED, GREEN, ROCK = "#b3262a", "#2c7d46", "#7c7569"
COLUMNS = {"life": 232, "attack": 310, "defence": 364, "move": 416, "reach": 476}
_EMBLEMS: dict[str, list[list[Point]]] = {
    "commander": [[(-0.85, 0.65), (-1, -0.55), (-0.45, -0.05), (0, -0.85), (0.45, -0.05), (1, -0.55), (0.85, 0.65)]],
    "warrior": [
        [(0, -1.1), (0.22, -0.78), (0.22, 0.35), (-0.22, 0.35), (-0.22, -0.78)],
        [(-0.58, 0.33), (0.58, 0.33), (0.58, 0.55), (0.12, 0.55), (0.12, 1), (-0.12, 1), (-0.12, 0.55), (-0.58, 0.55)],
    ],
    "archer": [
        [polar(-0.6, 0, 1.08, step / 30 + 0.05) for step in range(13)]
        + [polar(-0.85, 0, 1.1, 0.44 - step * 0.38 / 12) for step in range(13)],
        [(-0.9, -0.08), (0.6, -0.08), (0.6, -0.28), (1.1, 0), (0.6, 0.28), (0.6, 0.08), (-0.9, 0.08)],
    ],
    "knight": [
        [
            (0.8, 0.9),
            (0.75, -0.1),
            (0.4, -0.7),
            (0, -0.8),
            (-0.15, -1.05),
            (-0.3, -0.7),
            (-0.95, 0),
            (-0.7, 0.28),
            (-0.1, 0),
            (-0.55, 0.9),
        ]
    ],
    "guardian": [
        [(-0.78, -0.7), (0, -0.92), (0.78, -0.7), (0.72, 0.25), (0.42, 0.7), (0, 1), (-0.42, 0.7), (-0.72, 0.25)]
    ],
    "mage": [[(0.2, -1.05), (0.52, 0.45), (1, 0.62), (1, 0.8), (-1, 0.8), (-1, 0.62), (-0.52, 0.45)]],
    "stalker": [
        [(0.65 + shift, -0.85), (0.25 + shift, 0.15), (-0.55 + shift, 0.9), (-0.12 + shift, -0.1)]
        for shift in (-0.55, 0, 0.55)
    ],
}
_ALEPH = (
    [(-0.42, -0.5), (0.42, 0.5)],
    [(0.38, -0.5), (0.36, -0.15), (0.12, 0.08)],
    [(-0.14, -0.12), (-0.38, 0.15), (-0.38, 0.5)],
)
_ROCK = ((-0.8, 0.62), (-0.72, -0.05), (-0.38, -0.58), (0.18, -0.7), (0.66, -0.25), (0.84, 0.62))
_ROCK_FACE = ((-0.72, -0.05), (-0.38, -0.58), (0.18, -0.7), (0.05, -0.05), (-0.3, 0.25))


def _token(panel: Panel, x: float, y: float, radius: float, owner: int, kind: str, spent: bool = False) -> None:
    """Seat 0's figures are round, and seat 1's square. A kind with no emblem shows its initials."""
    fill, half = tint(SEATS[owner], 0.45 * spent), radius * (0.93 if owner else 1)
    edge = blend(fill, INK, 0.35)
    panel.rect(x - half, y - half, 2 * half, 2 * half, fill, edge, radius=half * (0.25 if owner else 1), weight=1.2)
    for outline in _EMBLEMS.get(kind, []):
        panel.polygon(scaled(outline, x, y - radius * 0.05, radius * 0.6), WHITE)
    if kind not in _EMBLEMS:
        first, *others = kind.split()
        initials = (first[0] + others[-1][0] if others else first[:2]).capitalize()
        panel.text(x, y, initials, radius * 0.95, WHITE, "middle", bold=True, fit=radius * 1.5)


def _aleph(panel: Panel, x: float, y: float, radius: float) -> None:
    panel.polygon(star(x, y, radius * 1.25, 8, 0.78), GOLD, BRONZE)
    for stroke in _ALEPH:
        panel.line(scaled(stroke, x, y, radius), INK, radius * 0.19)


def _threat(panel: Panel, x: float, y: float, size: float, owner: int) -> None:
    panel.rect(x - size, y - size, 2 * size, 2 * size, SEATS[owner], radius=0 if owner else size)


def _pattern(panel: Panel, x: float, y: float, size: float, values: Values, furthest: int) -> None:
    """Red cells are solid, and green ones hollow."""
    step = size / (2 * furthest + 1.4)
    panel.rect(x - size / 2, y - size / 2, size, size, SAND, RULE, radius=2, weight=0.8)
    panel.circle(x, y, step * 0.36, INK)
    for pattern, fill, stroke in ((values.green, WHITE, GREEN), (values.red, RED, RED)):
        for distances, (across, down) in ((pattern.straight, (1, 0)), (pattern.diagonal, (1, 1))):
            ways = ((across, down), (-down, across), (-across, -down), (down, -across))
            for distance in (one for one in distances if one <= furthest):
                for left, top in scaled(ways, x - step * 0.36, y - step * 0.36, distance * step):
                    panel.rect(left, top, step * 0.72, step * 0.72, fill, stroke, weight=step * 0.2)


class AlephPainter(Painter[AlephPosition, AlephNarrator]):
    STORY = AlephStory

    def paint(self) -> None:
        state, scene, components = self.state, self.scene, self.narrator.components
        self.box, self.near = self.narrator.box, self.seat or 0
        self.columns, self.rows = components.width, 2 * components.depth
        self.step = min(BOARD / max(self.columns, self.rows), 80)
        self.in_battle = state.phase == Phase.BATTLE
        self.task = task_of(state, self.box, self.near) if self.legal else Task.NOTHING
        kinds = [values for army in components.armies.values() for values in army.values()]
        distances = [d for v in kinds for p in (v.red, v.green) for d in (*p.straight, *p.diagonal)]
        self.furthest = min(max(distances, default=1), max(self.columns, self.rows) - 1)
        self.marks = self.story.marks if self.story else []
        self.headline()

        choosing = self.task in (Task.ARMY, Task.RECRUIT)
        if choosing:
            self.muster(scene.panel(ROSTER, 1))
        self.board(scene.panel(self.rows * self.step + 36, 0))
        self.key(scene.panel(2 * ROSTER - BOARD - 36, 0))
        if not choosing:
            self.roster(1 - self.near)
        self.roster(self.near)
        self.offer_actions()

    def headline(self) -> None:
        state, scene, box, side = self.state, self.scene, self.box, self.state.sides[self.near]
        turn = f"Turn {min(state.turn // 2 + 1, box.turn_limit)} of {box.turn_limit}"
        scene.stage = ("Muster", "Deployment", turn)[state.phase]
        scene.unit = "Life left"
        if state.seat == OVER:
            scene.reason = self.reason()
            return
        task = "muster in secret" if state.phase == Phase.MUSTER else "deploy in secret"
        if self.in_battle:
            spans = {"move": box.actions.move, "attack": box.actions.attack}
            open_to = [word for word in spans if not self.legal or any(within(spans[word], a) for a in self.legal)]
            task = f"{', '.join(open_to)} or end the turn"
            scene.hint = "Select a figure, then a lit cell or enemy. Each may move once and attack once."
        elif self.task == Task.ARMY:
            task, scene.hint = "choose an army", "You get its commander, and recruit the rest next."
        elif self.task == Task.RECRUIT:
            task, scene.hint = f"recruit, with {side.points} points left", "Choose a kind. You may take it many times."
        elif self.task == Task.OBSTACLE:
            task = f"place obstacle {side.obstacles + 1} of {box.obstacles}"
            scene.hint = "Choose a cell in front of your camp. Obstacles block moves and attacks, yours too."
        elif self.task == Task.DEPLOY:
            kind = self.narrator.kind(side.figures[side.deployed].kind)
            task = f"deploy {kind} {LETTERS[self.near][side.deployed]}"
            scene.hint = "Choose a cell of your camp. The attacker will take the first turn."
        self.announce(task)

    def reason(self) -> str:
        """L12 and L13."""
        winner, limit = self.state.winner, f"Both sides have had their {counted(self.box.turn_limit, 'turn')}"
        if winner == NOBODY:
            return f"{limit} and still have figures, so it is a draw. The life left decides nothing."
        if self.state.sides[1 - winner].living:
            return f"{limit}, and P{winner} holds the Aleph, which wins a siege. The life left decides nothing."
        return f"All of P{1 - winner}'s figures have fallen."

    def centre(self, cell: int) -> Point:
        row, column = divmod(int(turned(self.box, self.near, cell)), self.columns)
        return WIDTH / 2 + 9 + (column + 0.5 - self.columns / 2) * self.step, 12 + (self.rows - row - 0.5) * self.step

    def figures(self) -> list[tuple[int, int, Figure]]:
        """Those that this seat sees on the board, with their owners and numbers."""
        sides = [(owner, self.state.sides[owner]) for owner in (0, 1) if self.in_battle or owner == self.seat]
        listed = [(owner, number, side.figures[number]) for owner, side in sides for number in range(side.count)]
        return [entry for entry in listed if entry[2].cell != OFF_BOARD]

    def board(self, panel: Panel) -> None:
        state, box, step = self.state, self.box, self.step
        width, height = self.columns * step, self.rows * step
        left = WIDTH / 2 + 9 - width / 2
        panel.frame()
        for cell in range(box.cells):
            (x, y), owner = self.centre(cell), int(2 * cell // box.cells)
            row, column = divmod(cell, self.columns)
            ground = tint(SAND, 0.5) if (row + column) % 2 else blend(SAND, STONE, 0.3)
            if turned(box, owner, cell) < box.camp_cells:
                ground = tint(SEATS[owner], 0.88 if (row + column) % 2 else 0.79)
            panel.rect(x - step / 2, y - step / 2, step, step, ground)
            if contains(state.obstacles, cell) and (state.phase != Phase.MUSTER or owner == self.seat):
                panel.polygon(scaled(_ROCK, x, y, step * 0.44), ROCK, blend(ROCK, INK, 0.5))
                panel.polygon(scaled(_ROCK_FACE, x, y, step * 0.42), tint(ROCK, 0.3))
            if column == 0:
                panel.text(left - 11, y, row + 1, 12.5, MUTED, "middle")
            if row == 0:
                panel.text(x, height + 23, ascii_lowercase[column], 12.5, MUTED, "middle")
        camp = int(box.camp_cells) // self.columns * step
        for y, owner in ((12 + camp, 1 - self.near), (12 + height - camp, self.near)):
            panel.line([(left, y), (left + width, y)], tint(SEATS[owner], 0.45), 1.2)
        panel.rect(left, 12, width, height, None, MUTED, weight=1.5)
        if not self.in_battle:
            self.veils(panel, left, width, camp)

        panel.foreground()
        figures = self.figures()
        reach = {(owner, number): self.reach(figure) for owner, number, figure in figures if self.in_battle}
        threats = {(owner, cell) for (owner, _), cells in reach.items() for cell in cells}
        owners = {int(figure.cell): owner for owner, _, figure in figures}
        for owner, cell in sorted(threats):
            x, y = self.centre(cell)
            if cell not in owners:
                _threat(panel, x + step * (owner - 0.5) * 0.18 * ((1 - owner, cell) in threats), y, step * 0.05, owner)
            elif owners[cell] != owner:
                _threat(panel, x + step * 0.41, y + step * 0.33, step * 0.05, owner)
        labels = {}
        for mark in self.marks:
            if isinstance(mark, Move):
                ends = self.centre(mark.origin), self.centre(mark.target)
                panel.circle(*ends[0], step * 0.12, tint(SEATS[mark.seat], 0.3))
                arrow(panel, *ends, tint(SEATS[mark.seat], 0.3), step * 0.4, step * 0.06)
        blows = [mark for mark in self.marks if isinstance(mark, Blow)]
        for blow in blows:
            arrow(panel, self.centre(blow.origin), self.centre(blow.target), INK, step * 0.42, step * 0.055)
        for owner, number, figure in figures:
            labels[int(figure.cell)] = f": player {owner}'s {self.narrator.kind(figure.kind)}, life {figure.life}"
            self.figure(panel, owner, number, figure)
            with panel.overlay(self.narrator.cell(figure.cell)):
                for x, y in map(self.centre, reach.get((owner, number), [])):
                    half = step * 0.44
                    panel.rect(x - half, y - half, 2 * half, 2 * half, tint(RED, 0.62), radius=step * 0.12)
        for cell in dict.fromkeys(blow.target for blow in blows):
            self.outcome(panel, cell, [blow for blow in blows if blow.target == cell], cell in owners)
        for cell in range(box.cells):
            (x, y), name = self.centre(cell), self.narrator.cell(cell)
            panel.region(name, name + labels.get(cell, ""), x - step / 2 + 0.5, y - step / 2 + 0.5, step - 1, step - 1)

    def outcome(self, panel: Panel, cell: int, blows: list[Blow], occupied: bool) -> None:
        """Of the attacks on a cell, on a tag at its top. A cross marks where a figure fell."""
        (x, y), step = self.centre(cell), self.step
        if blows[-1].felled and not occupied:
            for way in (-1, 1):
                panel.line(
                    scaled(((-way, -0.7), (way, 1.3)), x, y, step * 0.22), SEATS[1 - blows[-1].seat], step * 0.09
                )
        damage = sum(blow.damage for blow in blows)
        words = f"-{damage}" if damage else blows[0].failure if len(blows) == 1 else "no harm"
        width = min(width_of(words, step * 0.22) + step * 0.14, step * 0.72)
        left, top = x + step * 0.06 - width / 2, y - step * 0.54
        panel.rect(left, top, width, step * 0.27, RED if damage else INK, WHITE, radius=step * 0.1)
        panel.text(left + width / 2, top + step * 0.135, words, step * 0.22, WHITE, "middle", bold=True, fit=width - 3)

    def veils(self, panel: Panel, left: float, width: float, camp: float) -> None:
        """Says where the other side's choices are hidden."""
        depth = self.rows * self.step / 2 if self.state.phase == Phase.MUSTER else camp
        words = "obstacles are" if self.state.phase == Phase.MUSTER else "deployment is"
        for owner, y in ((1 - self.near, 12 + depth / 2), (self.near, 12 + self.rows * self.step - depth / 2)):
            if owner != self.seat:
                panel.rect(left + width / 2 - 130, y - 15, 260, 30, PANEL, RULE, radius=15)
                panel.text(left + width / 2, y, f"Player {owner}'s {words} still secret", 13, MUTED, "middle")

    def reach(self, figure: Figure) -> list[int]:
        """The cells that it could strike from where it stands."""
        box, state = self.box, self.state
        pattern, origin = int(box.kinds[figure.kind].pattern), int(figure.cell)
        cells = [cell for cell in range(box.cells) if not contains(state.obstacles, cell)]
        return [cell for cell in cells if reaches(state, box, pattern, origin, cell)]

    def figure(self, panel: Panel, owner: int, number: int, figure: Figure) -> None:
        (x, y), step = self.centre(figure.cell), self.step
        moved = has(self.state.sides[owner].moved, number)
        _token(panel, x, y - step * 0.06, step * 0.35, owner, self.narrator.kind(figure.kind), moved)
        left, top, width, height = x - step * 0.31, y + step * 0.21, step * 0.62, step * 0.24
        panel.rect(left, top, width, height, WHITE, radius=2)
        panel.rect(
            left, top, width * figure.life / self.narrator.values(figure.kind).life, height, tint(GREEN, 0.55), radius=2
        )
        panel.rect(left, top, width, height, None, INK, radius=2, weight=0.8)
        panel.text(x, top + height / 2, figure.life, step * 0.2, INK, "middle", bold=True, fit=width - 2)
        panel.text(x - step * 0.4, y - step * 0.38, LETTERS[owner][number], step * 0.2, INK, "middle", bold=True)
        if holds_aleph(self.state, owner, number):
            _aleph(panel, x + step * 0.33, y - step * 0.08, step * 0.15)

    def key(self, panel: Panel) -> None:
        panel.frame()
        if self.state.seat == OVER:
            panel.text(WIDTH / 2, 28, self.scene.status, 22, INK, "middle", bold=True)
            panel.paragraph(WIDTH / 2, 60, self.scene.reason, WIDTH - 40, 15, INK, "middle")
            return
        _aleph(panel, 23, 22, 8)
        ending = "wins at the limit" if self.box.holder_wins else "defends"
        panel.text(42, 22, f"Win by felling every enemy. The Aleph's holder {ending}.", 12.5, MUTED, fit=328)
        _threat(panel, 19, 46, 3, 0)
        _threat(panel, 28, 46, 3, 1)
        panel.text(42, 46, "Player 0, or player 1, can strike here without moving", 12.5, MUTED)
        panel.rect(15, 66, 7, 7, RED, RED)
        panel.rect(26, 66, 7, 7, WHITE, GREEN, weight=1.4)
        panel.text(42, 70, "Red and green cells of a pattern: both can be struck", 12.5, MUTED)
        if self.story:
            panel.rect(16, 86, 15, 15, tint(RED, 0.62), radius=3)
            panel.text(42, 94, "What the selected figure can strike from its cell", 12.5, MUTED)
        if self.legal and self.in_battle:
            button(panel, "end", "End the turn", 376, 8, 136, 62)

    def heads(self, panel: Panel, first: str) -> None:
        panel.text(52, 44, first, 11.5, MUTED)
        for name, x in COLUMNS.items():
            panel.text(x, 44, name, 11.5, MUTED, "middle")

    def row(
        self, panel: Panel, y: float, height: float, owner: int, kind: int, life: int, name: str, note: str
    ) -> None:
        values, size, ink = self.narrator.values(kind), min(13.5, height * 0.7), INK if life else MUTED
        panel.line([(12, y - height / 2), (WIDTH - 12, y - height / 2)], tint(RULE, 0.4))
        _token(panel, 29, y, min(13, height * 0.42), owner, self.narrator.kind(kind), not life)
        if note and height < 28:
            name, note = f"{name}, {note}", ""
        panel.text(52, y - 6.5 * bool(note), name, size, ink, bold=bool(life), fit=132)
        panel.text(52, y + 8, note, 11, MUTED, fit=132)
        panel.rect(190, y - size * 0.6, 84, size * 1.2, SAND, radius=3)
        panel.rect(190, y - size * 0.6, 84 * life / values.life, size * 1.2, tint(GREEN, 0.55), radius=3)
        panel.text(COLUMNS["life"], y, f"{life} / {values.life}", size * 0.9, ink, "middle")
        for column in ("attack", "defence", "move"):
            panel.text(COLUMNS[column], y, getattr(values, column), size, ink, "middle")
        _pattern(panel, COLUMNS["reach"], y, min(height - 5, 44), values, self.furthest)

    def roster(self, owner: int) -> None:
        state, side = self.state, self.state.sides[owner]
        secret = state.phase == Phase.MUSTER and owner != self.seat
        if secret or not side.count:
            words = "This army is secret until both have mustered." if secret else "You have no army yet."
            self.seat_panel(owner, ROSTER, 1).text(WIDTH / 2, ROSTER / 2, words, 14, MUTED, "middle")
            return
        role = "defender" if owner == state.defender else "attacker"
        if state.phase == Phase.MUSTER:
            role = f"{counted(side.points, 'point')} left"
        panel = self.seat_panel(owner, ROSTER, 1, f"{self.narrator.armies[side.army]}, {role}")
        figures = side.figures[: side.count]
        panel.text(WIDTH - 14, 20, f"{sum(int(figure.life) for figure in figures)} life", 15, INK, "end", bold=True)
        self.heads(panel, "figure")
        height = min(48, (ROSTER - 58) / int(side.count))
        for number, figure in enumerate(figures):
            y, notes = 54 + (number + 0.5) * height, []
            if not figure.life:
                notes = ["fallen"]
            elif self.in_battle:
                notes = [f"on {self.narrator.cell(figure.cell)}"]
                notes += [
                    word for word, done in (("moved", side.moved), ("attacked", side.struck)) if has(done, number)
                ]
            name = f"{self.narrator.kind(figure.kind)} {LETTERS[owner][number]}"
            self.row(panel, y, height, owner, figure.kind, int(figure.life), name, ", ".join(notes))
            if holds_aleph(self.state, owner, number):
                _aleph(panel, 41, y - height * 0.22, min(6, height * 0.25))

    def muster(self, panel: Panel) -> None:
        """What there is to choose from, where the other army will be shown."""
        panel.frame()
        side, narrator = self.state.sides[self.near], self.narrator
        panel.text(14, 20, "Choose an army" if self.task == Task.ARMY else "Recruit a figure", 15, bold=True)
        if self.task == Task.RECRUIT:
            self.heads(panel, "kind")
        top = 54 if self.task == Task.RECRUIT else 38
        height = min(64 if self.task == Task.RECRUIT else 128, (ROSTER - top - 6) / len(self.legal))
        for index, action in enumerate(self.legal):
            y, name = top + (index + 0.5) * height, narrator.action_name(self.state, action)
            if self.task == Task.RECRUIT:
                kind = int(recruit_kind(side, self.box, action))
                values = self.narrator.values(kind)
                self.row(panel, y, height, self.near, kind, values.life, narrator.kind(kind), f"costs {values.cost}")
            else:
                self.army(panel, y, height, action - int(self.box.actions.army.start))
            panel.region(name, name, 8, y - height / 2 + 2, WIDTH - 16, height - 4)
            self.scene.offer(action, name)

    def army(self, panel: Panel, y: float, height: float, army: int) -> None:
        kinds = self.narrator.kinds[army]
        panel.rect(8, y - height / 2 + 2, WIDTH - 16, height - 4, tint(SAND, 0.5), RULE, radius=6)
        panel.text(18, y, self.narrator.armies[army], min(18, height * 0.7), bold=True, fit=56)
        step = min(88, 430 / len(kinds))
        for rank, kind in enumerate(kinds):
            x, values = 78 + (rank + 0.5) * step, self.narrator.values(army * MAX_KINDS + rank)
            if height < 110 or step < 70:
                _token(panel, x, y, min(18, height * 0.36, step * 0.45), self.near, kind)
                continue
            _token(panel, x - 19, y - 30, 16, self.near, kind)
            _pattern(panel, x + 18, y - 30, 33, values, self.furthest)
            panel.text(x, y + 1, kind, 12.5, INK, "middle", bold=True, fit=step - 6)
            facts = f"life {values.life}, move {values.move}", f"attack {values.attack}", f"defence {values.defence}"
            for line, words in enumerate(facts):
                panel.text(x, y + 18 + 14 * line, words, 11, MUTED, "middle", fit=step - 6)

    def offer_actions(self) -> None:
        actions, cell, offer = self.box.actions, self.narrator.cell, self.scene.offer
        own, enemy = (self.state.sides[owner].figures for owner in (self.near, 1 - self.near))
        for action in self.legal:
            if within(actions.move, action):
                number, target = move_of(self.state, self.box, action)
                offer(action, cell(target), [cell(own[number].cell)])
            elif within(actions.attack, action):
                target = enemy[column_of(actions.attack, action)].cell
                offer(action, cell(target), [cell(own[row_of(actions.attack, action)].cell)])
            elif within(actions.end, action):
                offer(action, "end")
            for span in (actions.obstacle, actions.deploy):
                if within(span, action):
                    offer(action, cell(turned(self.box, self.near, action - span.start)))
