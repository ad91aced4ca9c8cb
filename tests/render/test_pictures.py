import dataclasses
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import ludarium
from contract.contract_tables import TABLES, random_game
from games.cetatea.cetatea_scene import Scene
from ludarium.games.cetatea.show.map_layout import crossings, lay_out
from ludarium.render import WIDTH, Picture
from ludarium.render.lettering import font, width_of
from ludarium.render.pictures import scene_of
from ludarium.render.scene import DrawnPanel, Path, Rect, Text
from watched_games import every_game, random_replay, short_game, short_replay


def words(state, seat):
    return [s.letters for _, _, panel in scene_of(state, seat).placed() for s in panel.shapes if isinstance(s, Text)]


def drawn(state, seat):
    scene = scene_of(state, seat)
    panels = [(panel.shapes, panel.regions, panel.overlays) for _, _, panel in scene.placed()]
    return panels, scene.hint, scene.gestures


def corners(shape):
    if isinstance(shape, Rect):
        return [(shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height)]
    if isinstance(shape, Path):
        return shape.points
    return [(shape.x, shape.baseline), (shape.x + width_of(shape.letters, shape.size), shape.baseline)]


def check_game(states):
    """One size throughout, nothing outside its panel, and a way to click every legal action and no other."""
    sizes = set()
    for state in states:
        scene = scene_of(state, None if state.is_over else state.seat)
        sizes.add(scene.size)
        for panel in scene.panels:
            points = [point for shape in panel.shapes for point in corners(shape)]
            assert not [(x, y) for x, y in points if not (-1 <= x <= WIDTH + 1 and -1 <= y <= panel.height + 1)]
        regions = Counter(region.name for panel in scene.panels for region in panel.regions)
        assert {gesture.actions[0] for gesture in scene.gestures} == set(state.legal_actions())
        assert all(Counter([*gesture.picks, gesture.target]) <= regions for gesture in scene.gestures)
    assert len(sizes) == 1
    assert all(side >= 400 and side % 2 == 0 for side in sizes.pop())


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_every_table_is_drawn_whole_and_can_be_played_by_clicks(table):
    states = list(random_replay(table.game()).states())
    check_game([*states[:20:4], *states[:: len(states) // 9], states[-1]])


@every_game
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_random_components_are_drawn_whole(name, seed):
    states = list(random_replay(random_game(name, np.random.default_rng(seed)), most=400).states())
    check_game([*states[:3], *states[:: 1 + len(states) // 6], states[-1]])


@every_game
def test_a_picture_shows_only_what_its_seat_knows(name):
    states, telling = list(short_replay(name).states())[:-1], 0
    for number, state in enumerate(states[: 36 if name == "aleph" else None : 1 if name == "aleph" else 2]):
        seat = number % state.game.num_players
        twin, other = state.determinize(seat, number), (seat + 1) % state.game.num_players
        assert drawn(state, seat) == drawn(twin, seat)
        assert drawn(state, None) == drawn(twin, None)
        telling += telling > 2 or drawn(state, other) != drawn(twin, other)
    assert telling > 2, "a seat's own secrets are drawn"


def test_a_seat_sees_its_senate_cards_and_the_others_see_them_at_the_end():
    *states, end = short_replay("alea").states()
    seat, kept = next((s, e) for s in range(4) for e in states[-1].events(s) if e.kind == "card_kept")
    name = kept.text.split()[-1].strip(".").split("_")[0].capitalize()
    assert any(word.startswith(name) for word in words(states[-1], seat))
    assert not any(word.startswith(name) for word in words(states[-1], None))
    assert any(word.startswith(name) for word in words(end, None))


def test_aleas_gestures_select_the_dice_that_the_move_uses():
    for state in list(short_replay("alea").states())[:-1:3]:
        seat, before = state.seat, state._positions.records[0].players[state.seat].hand
        for gesture in scene_of(state, seat).gestures[::3]:
            names, faces = list(map(state.action_name, gesture.actions)), [int(pick[-1]) for pick in gesture.picks]
            word, _, rest = names[0].partition(" ")
            if word == "temple":
                assert sum(faces) == int(rest)
            elif word == "mark" and faces:
                assert names == [*(f"mark {face}" for face in faces), "reroll"]
            elif word in ("senate", "castrum", "forum"):
                assert Counter(map(str, faces)) <= Counter(rest.replace("+", "-").split("-"))
            if word in ("temple", "senate", "castrum", "forum") and len(faces) < before:
                (after := state.copy()).step(gesture.actions[0])
                assert (gesture.target, after._positions.records[0].players[seat].hand) == (word, before - len(faces))


def test_alephs_gestures_are_the_cells_that_the_move_names():
    for state in list(short_replay("aleph").states())[:-1:4]:
        for gesture in scene_of(state, state.seat).gestures:
            word, *cells = state.action_name(gesture.actions[0]).split()
            if word in ("obstacle", "deploy", "move", "attack"):
                assert [*gesture.picks, gesture.target] == cells


@every_game
def test_the_forms_of_a_picture(name, tmp_path):
    picture = Picture(short_game(name).new_state(0), 0)
    array, root = picture.array(), ElementTree.fromstring(picture._repr_svg_())
    assert (array.dtype, array.shape) == (np.uint8, (int(root.get("height")), int(root.get("width")), 3))
    assert array.shape[1] >= 600
    picture.save(tmp_path / "Cetății.svg")
    picture.save(tmp_path / "Cetății.png")
    assert (tmp_path / "Cetății.svg").read_text(encoding="utf-8") == picture.svg()
    assert (np.array(Image.open(tmp_path / "Cetății.png")) == array).all()


def test_a_mistake_is_explained(tmp_path):
    state = short_game("alea").new_state(0)
    with pytest.raises(ValueError, match=r"the choices are \.svg, \.png"):
        Picture(state).save(tmp_path / "game.bmp")
    with pytest.raises(ValueError, match="from 1 to 4"):
        Picture(state).array(100)
    with pytest.raises(ValueError, match="from 0 to 3"):
        Picture(state, 4)


@pytest.mark.parametrize("letters", ["ăâîșțĂÂÎȘȚşţ", "ñáéíóúü¿¡", "ãõçàêô", "ßłøœ", "Ακρόπολη", "Крепостьїё", "…±“”"])
def test_the_font_has_each_letter(letters):
    glyphs = {bytes(font(20).getmask(letter)) for letter in {*letters, "\uffff"}}
    assert len(glyphs) == len(set(letters)) + 1


def test_text_is_one_line_with_its_accents_joined():
    panel = DrawnPanel(40)
    panel.text(0, 20, unicodedata.normalize("NFD", "Cetății\n\0"), 20)
    assert [shape.letters for shape in panel.shapes] == ["Cetății  "]


def test_a_picture_follows_the_components_and_keeps_their_names_as_text():
    components = ludarium.game("cetatea").components
    components["track"] |= {"last_square": 40, "objectives": {2: "<b>&</b>", 6: "Крепость"}}
    state = ludarium.game("cetatea", components=components).new_state(0)
    texts = [element.text for element in ElementTree.fromstring(Picture(state).svg()).findall(".//{*}text")]
    assert {"40", "<b>&</b>", "Крепость"} <= set(texts)
    assert "Obelisk" not in texts


def test_no_two_positions_of_the_time_map_touch():
    points = np.array(lay_out(ludarium.game("cetatea")._engine.components.time_map.network, 448, 222, 43))
    assert np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].min() > 40


def test_a_middle_road_does_not_overshoot_its_junction():
    components = ludarium.game("cetatea").components
    components["time_map"]["roads"][3:] = [[4, 15], [7, 18], [16, 25], [17, 31, 27]]
    network = ludarium.game("cetatea", components=components)._engine.components.time_map.network
    assert len(crossings(network, np.array(lay_out(network, 440, 206, 43)))) == 0
    assert len(crossings(network, np.random.default_rng(0).random((32, 2)))) > 0


@pytest.mark.parametrize("square", range(1, 29, 2))
def test_two_pawns_on_a_square_cover_no_word(square):
    panel = max(scene_of(Scene(pawns=[square, square]).state, 0).panels, key=lambda panel: panel.height)
    heads = [shape.points[:21] for shape in panel.shapes if isinstance(shape, Path) and len(shape.points) == 22]
    pawns = [(np.min(head, axis=0) + np.max(head, axis=0)) / 2 for head in heads]
    assert len(pawns) == 2
    for shape in panel.shapes:
        if isinstance(shape, Text) and shape.letters not in ("P0", "P1"):
            low, high = np.array(corners(shape)) - [(0, 0.72 * shape.size), (0, 0)]
            assert min(np.linalg.norm(pawn - pawn.clip(low, high)) for pawn in pawns) > 12, shape


@pytest.mark.parametrize("name", ["cetatea", "aleph"])
def test_the_pages_rings_and_sights_lie_under_the_boards_numbers(name):
    state = next(state for state in short_replay(name).states() if re.search("to m(arch|ove)", state.describe()))
    panel = max(scene_of(state, state.seat).panels, key=lambda panel: len(panel.regions))
    numbers = [[s for s in layer if isinstance(s, Text) and s.letters.isdigit() and s.x > 20] for layer in panel.layers]
    assert not numbers[0] and numbers[1]


def test_a_game_with_no_picture_is_drawn_as_its_text():
    game = ludarium.Game(dataclasses.replace(short_game("alea")._engine.definition, picture=None))
    state = game.new_state(0)
    assert state.describe(1).split() == " ".join(words(state, 1)[2:]).split()


def test_pixels_need_no_display_and_no_system_fonts_and_are_loaded_only_on_demand(tmp_path):
    script = """
import sys, ludarium
env = ludarium.env("alea", render_mode="rgb_array")
env.reset(seed=0)
assert not {"PIL", "flask", "pygame", "ludarium.render"} & set(sys.modules)
opened = []
sys.addaudithook(lambda event, about: event in ("open", "os.scandir") and opened.append(str(about[0]).lower()))
sys.stdout.buffer.write(env.render().tobytes())
assert all("xstatic" in path for path in opened if "fonts" in path or path.endswith((".ttf", ".otf")))
"""
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    bare |= {"XDG_DATA_DIRS": str(tmp_path), "FONTCONFIG_PATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout == Picture(ludarium.game("alea").new_state(0)).array().tobytes()
