"""Aleph in words. Cells are named as in chess, from seat 0's left rear corner, whoever is told."""

from string import ascii_lowercase, ascii_uppercase

from ludarium.authoring import NOBODY, OVER, Narrator, locate
from ludarium.games.aleph.rules.battle import BLOCK, MISS
from ludarium.games.aleph.rules.cells import contains
from ludarium.games.aleph.rules.components import AlephComponents, Values
from ludarium.games.aleph.rules.geometry import OFF_BOARD, turned
from ludarium.games.aleph.rules.muster import holds_aleph, task_of
from ludarium.games.aleph.rules.state import MAX_KINDS, SEATS, AlephPosition, Box, EventKind, Phase, Task, has

LETTERS = (ascii_uppercase, ascii_lowercase)  # of each seat's figures on the board
TASKS = {
    Task.ARMY: "choose an army",
    Task.RECRUIT: "recruit a figure",
    Task.OBSTACLE: "place an obstacle",
    Task.DEPLOY: "deploy the next figure",
}


def _rolls(strike: int, block: int, parry: int) -> str:
    if strike == MISS:
        return f"The striker rolls {strike} and misses."
    if block >= BLOCK:
        return f"The striker rolls {strike}; the target rolls {block} and blocks."
    return f"The striker rolls {strike}; the target rolls {block}, and then {parry}."


class AlephNarrator(Narrator[AlephPosition, Box, AlephComponents]):
    EVENTS = EventKind

    def __init__(self, components: AlephComponents, box: Box) -> None:
        super().__init__(components, box)
        self.armies = list(components.armies)
        self.kinds = [["commander", *components.recruits(army)] for army in self.armies]

    def cell(self, cell: int) -> str:
        row, column = divmod(int(cell), self.components.width)
        return f"{ascii_lowercase[column]}{row + 1}"

    def kind(self, kind: int) -> str:
        return self.kinds[kind // MAX_KINDS][kind % MAX_KINDS]

    def values(self, kind: int) -> Values:
        return self.components.armies[self.armies[kind // MAX_KINDS]][self.kind(kind)]

    def _figure(self, state: AlephPosition, seat: int, number: int) -> str:
        """A figure's cell or, where there is none to tell, its number."""
        side = state.sides[seat]
        if state.phase == Phase.BATTLE and number < side.count and side.figures[number].life:
            return self.cell(side.figures[number].cell)
        return f"#{number}"

    def action_name(self, state: AlephPosition, action: int) -> str:
        spans, seat = self.box.actions, max(int(state.seat), 0)
        word, index = locate(spans, action)
        span, side = getattr(spans, word), state.sides[seat]
        number, other = divmod(index, int(span.columns))
        match word:
            case "army" | "recruit":
                names = self.armies if word == "army" else self.kinds[side.army][1:] if side.count else []
                return f"{word} {names[index] if index < len(names) else f'#{index}'}"
            case "obstacle" | "deploy":
                return f"{word} {self.cell(turned(self.box, seat, index))}"
            case "move":
                return f"move {self._figure(state, seat, number)} {self.cell(turned(self.box, seat, other))}"
            case "attack":
                return f"attack {self._figure(state, seat, number)} {self._figure(state, 1 - seat, other)}"
        return word

    def event_text(self, kind: int, seat: int, a: int, b: int, c: int) -> str:
        who = f"Player {seat}"
        match EventKind(kind):
            case EventKind.ARMY:
                return f"{who} chooses the army {self.armies[a]}."
            case EventKind.RECRUIT:
                return f"{who} recruits one {self.kind(a)}."
            case EventKind.OBSTACLE:
                return f"{who} places an obstacle on {self.cell(a)}."
            case EventKind.DEPLOY:
                return f"{who} deploys {self.kind(b)} {LETTERS[seat][a]} on {self.cell(c)}."
            case EventKind.ARMY_SHOWN:
                return f"{who} shows the army {self.armies[a]}."
            case EventKind.FIGURE_SHOWN:
                return f"{who} shows {self.kind(b)} {LETTERS[seat][a]}."
            case EventKind.OBSTACLE_SHOWN:
                return f"{who} shows an obstacle on {self.cell(a)}."
            case EventKind.ROLL_OFF:
                return f"Player 0 rolls {a} and player 1 rolls {b}."
            case EventKind.ALEPH:
                return f"{who} defends: {self.kind(b)} {LETTERS[seat][a]} holds the Aleph."
            case EventKind.DEPLOYMENT_SHOWN:
                return f"{who} shows {self.kind(b)} {LETTERS[seat][a]} on {self.cell(c)}."
            case EventKind.TURN:
                return f"{who}'s turn {a} begins."
            case EventKind.MOVE:
                return f"{who}'s {self.kind(a)} moves from {self.cell(b)} to {self.cell(c)}."
            case EventKind.ATTACK:
                return f"{who}'s {self.kind(a)} on {self.cell(b)} attacks {self.cell(c)}."
            case EventKind.ROLLS:
                return _rolls(a, b, c)
            case EventKind.DAMAGE:
                return f"{who}'s {self.kind(a)} takes {b} damage, and has {c} life left."
            case EventKind.FALL:
                return f"{who}'s {self.kind(b)} {LETTERS[seat][a]} falls on {self.cell(c)}."
            case EventKind.END:
                return f"{who} ends the turn." if a else f"{who} can do no more, so the turn ends."

    def _headline(self, state: AlephPosition, seat: int | None) -> str:
        if state.seat == OVER:
            return f"The game is over: {'a draw' if state.winner == NOBODY else f'P{state.winner} has won'}."
        if state.phase == Phase.BATTLE:
            return f"Turn {state.turn // 2 + 1} of {self.box.turn_limit}. P{state.seat} to move, attack or end it."
        if state.seat == seat:
            return f"P{seat} to {TASKS[task_of(state, self.box, state.seat)]}."
        return f"P{state.seat} is {'mustering' if state.phase == Phase.MUSTER else 'deploying'} in secret."

    def _board(self, state: AlephPosition, seat: int | None) -> list[str]:
        box, width = self.box, self.components.width
        marks = []
        for cell in range(box.cells):
            shown = state.phase != Phase.MUSTER or 2 * cell // box.cells == seat
            marks.append("#" if shown and contains(state.obstacles, cell) else ".")
        for owner in range(SEATS):
            if owner == seat or state.phase == Phase.BATTLE:
                side = state.sides[owner]
                for letter, figure in zip(LETTERS[owner], side.figures[: side.count], strict=False):
                    if figure.cell != OFF_BOARD:
                        marks[figure.cell] = letter
        rows = [f"{row + 1:2} {' '.join(marks[row * width : (row + 1) * width])}" for row in range(2 * box.depth)]
        return [*reversed(rows), f"   {' '.join(ascii_lowercase[:width])}"]

    def _values(self, kind: int) -> str:
        values = self.values(kind)
        lines = {
            "straight": values.red.straight + values.green.straight,
            "diagonal": values.red.diagonal + values.green.diagonal,
        }
        reach = [f"{name} {'/'.join(map(str, sorted(set(cells))))}" for name, cells in lines.items() if cells]
        return ", ".join([f"attack {values.attack}", f"defence {values.defence}", f"move {values.move}", *reach])

    def _side(self, state: AlephPosition, owner: int, seat: int | None) -> list[str]:
        side, title = state.sides[owner], f"P{owner}{' (you)' * (owner == seat)}"
        if state.phase == Phase.MUSTER and owner != seat:
            return [f"{title}: not shown yet"]
        if side.count == 0:
            return [f"{title}: no army yet"]
        if state.phase == Phase.MUSTER:
            role = f"{side.points} points and {self.box.obstacles - side.obstacles} obstacles left"
        else:
            role = "defender" if owner == state.defender else "attacker"
        lines = [f"{title}: {self.armies[side.army]}, {role}"]
        for number, figure in enumerate(side.figures[: side.count]):
            name = f"  {LETTERS[owner][number]} {self.kind(figure.kind)}"
            if figure.cell != OFF_BOARD and (owner == seat or state.phase == Phase.BATTLE):
                name += f" on {self.cell(figure.cell)}"
            holds = holds_aleph(state, owner, number)
            moved, struck = has(side.moved, number), has(side.struck, number)
            notes = {"; holds the Aleph": holds, "; has moved": moved, "; has attacked": struck}
            facts = f"life {figure.life}, {self._values(figure.kind)}" + "".join(n for n in notes if notes[n])
            lines.append(f"{name}: {facts if figure.life else 'fallen'}")
        return lines

    def describe(self, state: AlephPosition, seat: int | None) -> str:
        sides = [line for owner in range(SEATS) for line in self._side(state, owner, seat)]
        return "\n".join([f"Aleph. {self._headline(state, seat)}", *self._board(state, seat), *sides])

    def breakdown(self, state: AlephPosition, seat: int) -> dict[str, int]:
        commander, *recruits = (figure.life for figure in state.sides[seat].figures[: state.sides[seat].count])
        return {"commander": commander, "recruits": sum(recruits)}
