"""Components files, as people write and save them."""

import codecs
import copy
import json
import re
import unicodedata

import numpy as np
import pytest
import yaml

import ludarium
from contract.contract_tables import every_game
from ludarium.core.document import MAX_BYTES


def default_text(name="alea"):
    return ludarium.game(name)._engine.definition.components.read_text(encoding="utf-8")


@pytest.fixture
def load(tmp_path):
    def game_from(content, name="alea", **options):
        path = tmp_path / "Cetății și zaruri.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ludarium.game(name, components=path, **options)

    return game_from


def without_comments(text):
    return re.sub(r" *#.*", "", text)


SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-16 big-endian without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32 without a mark": lambda text: text.encode("utf-32-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "document markers": lambda text: f"---\n{text}...\n",
    "quoted numbers": lambda text: re.sub(r"-?\d+", r'"\g<0>"', without_comments(text)),
    "decimal points": lambda text: re.sub(r"\d+", r"\g<0>.0", without_comments(text)),
    "leading zeros": lambda text: re.sub(r"\d+", r"0\g<0>", without_comments(text)),
    "no version": lambda text: text.replace("version: 1\n", ""),
    "json": lambda text: json.dumps(yaml.safe_load(text), indent=2),
    "json with tabs": lambda text: json.dumps(yaml.safe_load(text), indent="\t"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "tabs before comments": lambda text: re.sub(r"(?<=\S) +#", "\t#", text),
    "tabs after colons": lambda text: text.replace(": ", ":\t"),
    "capitals": lambda text: re.sub("draw|false|colony", lambda word: word[0].upper(), text),
    "two marks": lambda text: "\ufeff\ufeff" + text,
}


@every_game
@pytest.mark.parametrize("saved", SAVED_AS)
def test_however_it_is_saved_a_file_gives_the_same_game(load, name, saved):
    assert load(SAVED_AS[saved](default_text(name)), name).components == ludarium.game(name).components


def test_a_name_that_json_escaped_as_a_surrogate_pair_is_whole(load):
    components = ludarium.game("cetatea").components
    components["track"]["objectives"][6] = "Palace 🏰"
    assert load(json.dumps(components), "cetatea").components == components


@every_game
def test_a_games_components_make_it_again(name):
    game = ludarium.game(name)
    for components in (game.components, json.loads(json.dumps(game.components))):
        assert ludarium.game(name, components=components)._engine.boxes.tobytes() == game._engine.boxes.tobytes()


def test_a_dict_may_hold_numpy_values_and_is_left_alone():
    components = {**ludarium.game("alea").components, "dice": np.int64(6), "province_values": np.arange(1, 6)}
    before = copy.deepcopy(components["temple"])
    game = ludarium.game("alea", num_players=2, components=components, variant="retail")
    assert (game.components["dice"], game.components["province_values"]) == (6, [1, 2, 3, 4, 5])
    assert components["temple"] == before != game.components["temple"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("army", ["Oastea lui Ștefan", "no", "1848"])
def test_a_name_stays_text_in_one_spelling(load, form, army):
    text = default_text("aleph").replace("  sol:", f"  {unicodedata.normalize(form, army)}:")
    components = ludarium.game("aleph").components
    components["armies"] = {unicodedata.normalize(form, army): components["armies"]["sol"]}
    for game in (load(text, "aleph"), ludarium.game("aleph", components=components)):
        assert game.new_state(0).action_name(game.new_state(0).legal_actions()[0]) == f"army {army}"


def test_anchors_and_merges_work(load):
    text = default_text().replace("rounds: {", "rounds: &rounds {")
    text = re.sub(r"forum_columns: .*", "forum_columns: {<<: *rounds, 5: 7}", text)
    assert load(text).components["forum_columns"] == {2: 6, 3: 6, 4: 5, 5: 7}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("dice: 8", "dise: 8", r"unknown key 'dise' \(did you mean 'dice'\?\); the choices are version, dice,"),
        ("dice: 8", "", "missing dice"),
        ("dice: 8", "dice: 8\ndice: 9", "dice: repeated on line 4"),
        ("dice: 8", "dice: 13", "dice: must be a whole number from 1 to 12, not '13'"),
        ("dice: 8", "dice: 0", "dice: must be a whole number from 1 to 12"),
        ("dice: 8", "dice: 7.5", "dice: must be a whole number"),
        ("dice: 8", "dice: 1.000", "dice: must be a whole number"),
        ("dice: 8", "dice: true", "dice: must be a whole number"),
        ("dice: 8", "dice:", "dice: must be a whole number from 1 to 12, not nothing"),
        ("dice: 8", "dice: [8]", "dice: must be a whole number"),
        ("dice: 8", "dice: *eight", r"dice: the alias \*eight"),
        ("dice: 8", "dice: !!python/name:math.pi ''", "dice: the tag .* is not allowed"),
        ("dice: 8", "dice: [8", "line 4 is not valid YAML"),
        ("version: 1", "version: 2", "version: must be a whole number from 1 to 1"),
        ("  colony: 3", "\tcolony: 3", "line 14 .* use spaces, not tabs"),
        ("colony: 3", "colonny: 3", "senate.colonny: unknown word .*did you mean 'colony'"),
        ("colony: 3", "colony: 8", "grey_provinces: with senate.colony makes 9; at most 8"),
        ("{1: 8, 2: 14", "{1: 8, 01: 14", "fortuna: one key is repeated"),
        ("{1: 8, 2: 14", "{1: 8, 51: 14", "fortuna.51: the key must be a whole number from 0 to 50"),
        ("equal_turns: false", "equal_turns: maybe", "equal_turns: must be true or false"),
        ("[1, 2, 3] ", "[1, 2, 2] ", "patrician_values: has 2 more than once"),
        ("[1, 2, 3] ", "[1, 2] ", "patrician_values: gives 24 patricians, .* at least 30"),
        ("[1, 2, 3, 4]", "[1, 2, 3]", "province_values: gives 19 provinces, .* at least 20"),
        ("[1, 2, 3, 4]", str([1] * 13), "province_values: must be a list of 0 to 12 items"),
        ("[1, 2, 3, 4]", "[1, 2, 3, -4]", "province_values.3: must be a whole number from 0 to 50"),
        ("3: 6, 4: 5, ", "3: 6, ", "rounds: has no entry for 4 players"),
        ("  marriage: 2\n  piety: 1\n  thrift: 1\n  oratory: 1\n", "", "senate: gives 14 cards .* at least 15"),
    ],
)
def test_a_fault_is_named_with_the_file_the_key_and_what_is_allowed(load, old, new, message):
    assert old in default_text()
    with pytest.raises(ValueError, match=f"Cetății și zaruri.yaml: {message}"):
        load(default_text().replace(old, new))


def test_a_variant_is_checked_on_top_of_the_file(load):
    text = default_text().replace("triumph: 2", "triumph: 1")
    assert load(text, num_players=2).components["senate"]["triumph"] == 1
    with pytest.raises(ValueError, match="senate: gives 17 cards in play"):  # Piety leaves with the Temple
        load(text, num_players=2, variant="retail")


def doubling(levels, width):
    return "a0: &a0 [1]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * width)}]\n" for n in range(1, levels))


UNREADABLE = {
    "empty": ("# Nothing.\n", "0 YAML documents"),
    "two documents": ("dice: 1\n---\ndice: 2\n", "2 YAML documents"),
    "a code fence": ("```yaml\ndice: 8\n```\n", "line 1 .* remove the code fence"),
    "a list": ("- 1\n", "must be a mapping with the keys"),
    "a list as a key": ("[1]: 2\n", "must be a word or a number"),
    "another code page": ("dice: 8\n# café\n".encode("cp1252"), "line 2 .* save the file as UTF-8"),
    "binary": (bytes(range(1, 128)), "not valid YAML"),
    "large": ("#" * (MAX_BYTES + 1), "at most 262,144 bytes"),
    "long": ("a: [" + "1," * 120_000 + "]", "a.*too many values; at most 20,000"),
    "deep": ("a: " + "[" * 100_000, "nested too deeply; at most 12"),
    "deep by aliases": (doubling(14, 1), "nested too deeply"),
    "wide by aliases": (doubling(10, 30), "too many values; at most 20,000"),
    "its own alias": ("a: &a [*a]\n", "must follow a finished anchor"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
def test_a_file_past_a_limit_or_of_another_kind_is_refused_briefly(load, kind):
    content, message = UNREADABLE[kind]
    with pytest.raises(ValueError, match=f"zaruri.yaml: .*{message}") as raised:
        load(content)
    assert len(str(raised.value)) < 500


def test_other_sources_are_refused(tmp_path):
    endless = {}
    endless["dice"] = endless
    for source, message in [
        (tmp_path / "none.yaml", "none.yaml: cannot be read"),
        (tmp_path, "cannot be read"),
        ([1], "the path of a YAML file or a dict"),
        (endless, "components: .*nested too deeply"),
        ({(1, 2): 3}, "a key must be"),
        ({}, "missing dice"),
    ]:
        with pytest.raises(ValueError, match=message):
            ludarium.game("alea", components=source)


def leaves(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))


@every_game
def test_whatever_one_value_is_replaced_by_the_components_are_refused_or_play_to_the_end(name):
    original, rng, outcomes = ludarium.game(name).components, np.random.default_rng(0), set()
    paths = list(leaves(original))[1:]
    values = [0, 0, 1, 1, 2, 12, 16, 50, 100, -1, 2**31, 1.5, None, "", "x", [], {}, [0], {1: 1}, True]
    for _ in range(150):
        target = components = copy.deepcopy(original)
        *keys, last = paths[rng.integers(len(paths))]
        for key in keys:
            target = target[key]
        target[last] = values[rng.integers(len(values))]
        try:
            game = ludarium.game(name, components=components)
        except ValueError as error:
            outcomes.add(str(error).partition(":")[0])
            continue
        state = game.new_state(0)
        for _ in range(20_000):
            if state.is_over:
                break
            state.step((legal := state.legal_actions())[rng.integers(len(legal))])
        outcomes.add(state.is_over)
    assert outcomes == {"components", True}
