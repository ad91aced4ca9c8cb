// Playing a game.

import { byId, element, isBusy, openTab, pace, pause, request, row, setBusy, showError, showLog, showResult, showWords } from "./common.js";
import { dropEchoes, hasActed } from "./echoes.js";

const MOST_COMPARED = 6;
const bare = (text) => text.toLowerCase().replace(/\s+/g, " ").replace(/(?<!\d) | (?!\d)/g, "");
const percent = (share) => Math.round(100 * share);

let board;
let table;
let narrowed = null; // the actions that the selection on the board leaves, or null for all

function moveButton({ action, name }) {
  const button = element("button", "", name);
  button.onclick = () => play([action]);
  button.onpointerenter = button.onfocus = () => board.point(action);
  button.onpointerleave = button.onblur = () => board.point(null);
  return button;
}

/** What the typed words are part of or, if there is no such move, what the selection leaves. */
function listed() {
  const typed = bare(byId("typed").value);
  const found = table.moves.filter(({ action, name }) => typed && [name, board.labelOf(action)].some((words) => bare(words).includes(typed)));
  return found.length ? found : table.moves.filter(({ action }) => !narrowed?.length || narrowed.includes(action));
}

function showMoves() {
  const moves = isBusy() ? [] : listed();
  const noted = (move, at) => (move.note && move.note !== moves[at - 1]?.note ? [element("p", "note", move.note)] : []);
  byId("moves").replaceChildren(...moves.flatMap((move, at) => [...noted(move, at), moveButton(move)]));
}

function selected(gestures, missed, label) {
  if (isBusy()) return;
  narrowed = gestures?.filter(({ actions }) => actions.length === 1).map(({ actions }) => actions[0]) ?? null;
  showMoves();
  let hint = table.frame.hint;
  if (missed && narrowed.length) {
    const names = listed().map(({ name }) => name);
    hint = `First select what to use there. It allows: ${names.slice(0, 8).join(", ")}${names.length > 8 ? ", ..." : "."}`;
  } else if (missed) {
    hint = `${label}.${table.moves.length ? " No legal move goes there now." : ""}`;
  }
  byId("hint").textContent = table.frame.notes[missed] ?? hint;
}

function showFrame(frame) {
  showWords(table, frame);
  byId("stage").textContent = `${frame.stage}${frame.stage && ". "}You are player ${table.seat}, against ${table.against}.`;
  board.show(frame);
  showLog(table, frame);
}

/** The table that a request brings. After an error, it is the one that the server has, as far as that is known. */
async function fetchTable(path, body) {
  try {
    const next = await request(path, body);
    showError(next.error && { message: next.error, status: 200 });
    return next;
  } catch (error) {
    showError(error);
    const now = error.status === 409 ? await request("/api/game").catch((again) => again.table) : error.table;
    return now ?? (table && { ...table, before: [] });
  }
}

/** Asks the server, and shows the others' steps and the table that they lead to. */
async function update(path, body) {
  const byKeyboard = Boolean(document.activeElement?.matches(":focus-visible:is(.region, button)"));
  const waiting = setTimeout(() => (byId("hint").textContent = "Waiting for the others..."), 700);
  hasActed();
  setBusy(true);
  openTab("");
  byId("advice").hidden = true;
  byId("typed").value = "";
  showMoves();
  table = await fetchTable(path, body);
  clearTimeout(waiting);
  if (!table) return;
  byId("choices").hidden = false;
  showResult({});
  for (const frame of table.before) {
    if (!pace()) break;
    showFrame(frame);
    await pause(pace());
  }
  setBusy(false);
  showResult(table, table.seat);
  byId("choices").hidden = Boolean(table.result);
  byId("choices").classList.toggle("needed", table.moves.length > 0 && !table.frame.gestures.length);
  showFrame(table.frame);
  const isDocked = byId("tabs").offsetHeight > 0;
  const bottom = isDocked ? byId("side").getBoundingClientRect().top : innerHeight;
  board.reveal(byId("prompt").offsetHeight, bottom, isDocked, byKeyboard);
  if (table.result) openTab("result");
  else if (body && byId("log").querySelector(".fresh.summary")) openTab("news");
}

function play([action, ...then]) {
  if (!isBusy()) update("/api/move", { turn: table.turn, action, then });
}

function adviceRow(move, best) {
  const { note } = table.moves.find(({ action }) => action === move.action);
  const name = element("span", move.action === best ? "best" : "", moveButton(move), ...(note ? [element("p", "note", note)] : []));
  const wins = element("span", "", `${percent(move.win_share)}% `, element("span", "note", move.interval.map(percent).join("-")));
  return row("td", [name, `${percent(move.chance)}%`, wins]);
}

async function advise() {
  if (isBusy() || byId("ask").disabled) return;
  const [advice, asked] = [byId("advice"), table];
  const also = listed().length <= MOST_COMPARED ? listed().map(({ action }) => action) : [];
  advice.hidden = false;
  advice.replaceChildren(element("p", "note", "Playing the moves out..."));
  byId("ask").disabled = true;
  try {
    const { moves, method, best, why } = await request("/api/advice", { turn: table.turn, also });
    const more = also.length ? "" : " To compare other moves, narrow the list by selecting or typing, and ask again.";
    if (asked === table) {
      advice.replaceChildren(
        element("p", "", element("strong", "", `Recommended: ${moves.find(({ action }) => action === best).name}.`), ` ${why}`),
        element("table", "", row("th", ["Move", "Plays", "Wins"]), ...moves.map((move) => adviceRow(move, best))),
        element("p", "note", method + more),
      );
    }
  } catch (error) {
    advice.hidden = true;
    if (asked === table && !isBusy()) {
      if (error.status === 409) await update("/api/game");
      showError(error);
    }
  }
  byId("ask").disabled = false;
}

/** Only a move's whole name, or the label of something on the board, will do. */
function playTyped(event) {
  event.preventDefault();
  const typed = byId("typed").value.trim();
  if (isBusy() || !typed) return;
  const alike = table.moves.filter(({ name }) => bare(name) === bare(typed));
  const move = alike.length === 1 ? alike[0] : alike.find(({ name }) => name === typed);
  if (move) return play([move.action]);
  byId("typed").select();
  if (!board.press(typed)) byId("hint").textContent = `"${typed}" is no legal move. Type a whole name from the list of moves.`;
}

function newGame() {
  if (isBusy() || !(table.result || confirm("Give up this game and start another?"))) return;
  update("/api/new", { turn: table.turn });
}

export function startPlaying(given) {
  board = given;
  board.onPlay = play;
  board.onSelect = selected;
  document.body.classList.add("playing");
  byId("typed").oninput = showMoves;
  byId("typing").onsubmit = playTyped;
  byId("ask").onclick = advise;
  byId("advice-tab").addEventListener("click", () => byId("advice").classList.contains("open") && advise());
  byId("new-game").onclick = newGame;
  byId("retry").onclick = () => (isBusy() && table) || update("/api/game");
  dropEchoes();
  document.addEventListener("keydown", (event) => {
    if (/^[a-z]$/i.test(event.key) && !event.ctrlKey && !event.metaKey && !event.target.closest("select, dialog") && table?.moves.length) {
      openTab("choices");
      byId("typed").focus({ preventScroll: true });
    }
  });
  return update("/api/game");
}
