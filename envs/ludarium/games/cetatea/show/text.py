"""Cetatea in words."""

from ludarium.authoring import NOBODY, Array, Narrator, counted, listing, locate
from ludarium.games.cetatea.rules.components import CetateaComponents
from ludarium.games.cetatea.rules.scoring import score
from ludarium.games.cetatea.rules.state import LYING, NONE, Box, CetateaPosition, EventKind, Phase


def _values(hand: int, values: Array[int]) -> str:
    return listing([str(value) for card, value in enumerate(values) if int(hand) >> card & 1])


class CetateaNarrator(Narrator[CetateaPosition, Box, CetateaComponents]):
    EVENTS = EventKind

    def site(self, square: int) -> str:
        name = self.components.track.objectives.get(square)
        return f"gate {square}" if name is None else f"{name} ({square})"

    def action_name(self, state: CetateaPosition, action: int) -> str:
        box, seat = self.box, max(state.seat, 0)
        word, number = locate(box.actions, action)
        match word:
            case "attack":
                return f"attack player {(seat + number + 1) % box.num_players}"
            case "march":
                return f"march {box.places[number].label}"
            case "card":
                return f"card {box.battle_value[number]}"
            case "seal":
                return f"seal {box.gate_square[number]}"
            case "trap":
                return f"trap player {(seat + number) % box.num_players}" if number else "trap duel"
            case "passing":
                return "pass"
        return word

    def event_text(self, kind: int, seat: int, a: int, b: int, c: int) -> str:
        who = f"Player {seat}"
        match EventKind(kind):
            case EventKind.ROUND:
                return f"Round {a} begins, with {counted(b, 'trap')} each."
            case EventKind.TRAP_DEALT:
                return f"{who} is dealt trap {a}."
            case EventKind.TURN:
                return f"Turn {a} begins."
            case EventKind.CARD_TURNED:
                return f"{who} turns up main card {a}."
            case EventKind.MOVE_WON:
                return f"{who} beats player {b} and wins a move of {counted(a, 'step')}."
            case EventKind.ADVANCE:
                shift = f", and the index takes it to {c}" if c != b else ""
                return f"{who}'s pawn advances {a} to square {b}{shift}."
            case EventKind.FINISH:
                return f"{who} leaves the track and ends the round."
            case EventKind.MARCH:
                return f"{who}'s soldier marches from {a} to {b}."
            case EventKind.TREASURE_FOUND:
                return f"{who} picks up a treasure worth {a}."
            case EventKind.TREASURES_SAVED:
                return f"{who} leaves by the exit portal {f'and saves treasure worth {a}' if a else 'with nothing'}."
            case EventKind.TREASURES_WON:
                return f"{who} sends player {b} to the start portal{f' and takes treasure worth {a}' if a else ''}."
            case EventKind.TREASURES_LOST:
                return f"{who}'s treasure, worth {a}, goes back." if a else f"{who} has no treasure to lose."
            case EventKind.CARD_GAME:
                return f"{who} attacks gate {b}, and player {a} defends it." if b else f"{who} attacks player {a}."
            case EventKind.CARD_CHOSEN:
                return f"{who} chooses battle card {a}."
            case EventKind.CARD_LAID:
                return f"{who} lays a battle card face down."
            case EventKind.CARDS_SHOWN:
                return f"The attacker shows {a} and the defender {b}: player {seat} wins."
            case EventKind.SEAL:
                return f"{who} gains a seal for gate {a}."
            case EventKind.DIE_DUEL:
                return f"{who} rolls {b} against player {a}'s {c}."
            case EventKind.TAKEN:
                return f"{who} takes {self.site(a)}."
            case EventKind.RETAKE:
                return f"{who} spends a seal for gate {a}."
            case EventKind.EXPELLED:
                return f"{who}'s pawn is expelled to square {a}."
            case EventKind.RETREAT:
                return f"{who}'s pawn retreats to square {a}."
            case EventKind.TRAP:
                return f"{who} plays trap {a} {'for the die duel' if b == NOBODY else f'on player {b}'}."
            case EventKind.PASS:
                return f"{who} keeps its seal for gate {a}." if b else f"{who} plays no trap on square {a}."

    def _task(self, state: CetateaPosition) -> str:
        if state.phase == Phase.ENDED:
            return "The game is over"
        square, place = state.players[state.mover].pawn, self.box.places[state.players[state.mover].soldier].label
        prize = f"position {place}" if state.gate == NONE else f"gate {square}"
        tasks = {
            Phase.ATTACK: f"attack with main card {self.box.main_value[state.card_up]}",
            Phase.MARCH: f"march {counted(state.moves[state.moves_begun - 1].steps, 'step')}",
            Phase.LAY: f"lay a battle card against P{state.rival} for {prize}",
            Phase.ANSWER: f"defend {prize} against P{state.mover}'s face-down card",
            Phase.SEAL: "choose the gate of a new seal",
            Phase.RETAKE: f"spend a seal against P{state.mover} on {prize}, or pass",
            Phase.MEETING_TRAP: f"play trap {square} before the die duel with P{state.rival}, or pass",
            Phase.TRAP: f"play trap {square}, or pass",
        }
        return f"P{state.seat} to {tasks[Phase(state.phase)]}"

    def _treasures(self, state: CetateaPosition, carrier: int) -> str:
        treasures = enumerate(self.components.time_map.treasures.items())
        return listing([f"{value} ({label})" for index, (label, value) in treasures if state.carrier[index] == carrier])

    def _holders(self, state: CetateaPosition, squares: list[int]) -> str:
        holders = ["free" if state.holder[square] == NOBODY else f"P{state.holder[square]}" for square in squares]
        return listing([f"{self.site(square)} {holder}" for square, holder in zip(squares, holders, strict=True)])

    def _boards(self, state: CetateaPosition) -> list[str]:
        box, track, chart = self.box, self.components.track, self.components.time_map
        moves = [f"P{move.seat} {move.steps}" for move in state.moves[state.moves_begun : state.moves_won]]
        lines = [f"Moves to come: {listing(moves)}"]
        if state.phase == Phase.ATTACK:
            counts = [f"P{seat} has {state.players[seat].face_down}" for seat in range(box.num_players)]
            lines.append(f"Main cards face down: {_values(state.unturned, box.main_value)}; {listing(counts)}")
        return [
            *lines,
            f"Track to {box.last_square}, indexes: {listing([f'{at} {by:+}' for at, by in track.index.items()])}",
            f"Gates: {self._holders(state, sorted(track.gates))}",
            f"Objectives: {self._holders(state, list(track.objectives))}",
            f"Traps not yet played: {_values(state.unplayed, box.trap_square)}",
            f"Time map: start {chart.start}, exit {chart.exit}, stars {listing(list(map(str, chart.stars)))}",
            f"Treasures lying, by value (position): {self._treasures(state, LYING)}",
        ]

    def _player(self, state: CetateaPosition, seat: int) -> list[str]:
        box, player = self.box, state.players[seat]
        seals = [f"{player.seals[g]} for gate {box.gate_square[g]}" for g in range(box.gates) if player.seals[g]]
        return [
            f"P{seat}: {counted(score(state, box, seat), 'point')}; pawn on {player.pawn}, "
            f"soldier on {box.places[player.soldier].label}; carries {self._treasures(state, seat)}; "
            f"saved {player.saved}",
            f"  battle cards: {_values(player.battle_cards, box.battle_value)}; seals: {listing(seals)}",
            f"  holds {counted(int(player.traps).bit_count(), 'trap')}; "
            f"passed on: {_values(player.passed & state.unplayed, box.trap_square)}",
        ]

    def describe(self, state: CetateaPosition, seat: int | None) -> str:
        box = self.box
        lines = [f"Jocul Cetății, round {state.round + 1} of {box.rounds}, turn {state.turn}. {self._task(state)}."]
        lines += self._boards(state)
        for other in range(box.num_players):
            lines += self._player(state, other)
        if seat is not None:
            lines += [f"You are P{seat}.", f"  your traps: {_values(state.players[seat].traps, box.trap_square)}"]
            if state.laid != NONE and state.mover == seat:
                lines.append(f"  your face-down battle card: {box.battle_value[state.laid]}")
        return "\n".join(lines)

    def breakdown(self, state: CetateaPosition, seat: int) -> dict[str, int]:
        player, points = state.players[seat], self.box.points
        return {
            "gates": player.gates * points.gate,
            "all_gates": (player.gates == self.box.gates) * points.all_gates,
            "objectives": player.objectives * points.objective,
            "treasures": player.saved,
            "seals": sum(player.seals) * points.seal,
            "conquests": player.conquests * points.conquest,
            "card_games": player.card_games * points.card_game,
            "finishes": player.finishes * points.finish,
        }
