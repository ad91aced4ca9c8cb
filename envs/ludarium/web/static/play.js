// Playing a game.

import { byId, element, isBusy, pace, pause, request, row, setBusy, showError, showLog, showResult, showWords } from "./common.js";

const MOST_COMPARED = 6;
const bare = (text) => text.toLowerCase().replace(/\s+/g, "");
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

function listed() {
  const typed = bare(byId("typed").value);
  if (typed) return table.moves.filter(({ name }) => bare(name).includes(typed));
  return table.moves.filter(({ action }) => !narrowed?.length || narrowed.includes(action));
}

function showMoves() {
  byId("moves").replaceChildren(...(isBusy() ? [] : listed().map(moveButton)));
}

function selected(gestures, missed) {
  if (isBusy()) return;
  narrowed = gestures?.filter(({ actions }) => actions.length === 1).map(({ actions }) => actions[0]) ?? null;
  showMoves();
  let hint = table.frame.hint;
  if (missed && narrowed.length) {
    const names = listed().map(({ name }) => name);
    hint = `First select what to use there. It allows: ${names.slice(0, 8).join(", ")}${names.length > 8 ? ", ..." : "."}`;
  } else if (missed && table.moves.length) {
    hint = `No legal move goes there now. ${hint}`;
  }
  byId("hint").textContent = hint;
}

function showFrame(frame, fresh) {
  showWords(table, frame);
  byId("stage").textContent = `${frame.stage}. You are player ${table.seat}, against ${table.against}.`;
  showLog(table.log, fresh, frame.told);
  board.show(frame);
}

/** Runs some requests, and shows the others' steps and the table that the last one brings. */
async function update(send, isNewGame = false) {
  const byKeyboard = Boolean(document.activeElement?.matches(":focus-visible:is(.region, button)"));
  const fresh = isNewGame ? 0 : (table?.log.length ?? 0);
  const waiting = setTimeout(() => (byId("hint").textContent = "Waiting for the others..."), 700);
  setBusy(true);
  showError(null);
  byId("advice").hidden = true;
  byId("typed").value = "";
  byId("moves").replaceChildren();
  try {
    table = await send().catch((error) => {
      showError(error);
      return error.status === 409 ? request("/api/game") : table && { ...table, before: [] };
    });
  } finally {
    clearTimeout(waiting);
    if (table) await showTable(fresh, byKeyboard);
  }
}

async function showTable(fresh, byKeyboard) {
  byId("choices").hidden = false;
  showResult({});
  for (const frame of table.before) {
    if (!pace()) break;
    showFrame(frame, fresh);
    await pause(pace());
  }
  setBusy(false);
  showFrame(table.frame, fresh);
  showResult(table, table.seat);
  byId("choices").hidden = Boolean(table.result);
  showLog(table.log, fresh, table.frame.told);
  if (table.result) byId("result").scrollIntoView({ block: "center" });
  else board.reveal(byKeyboard);
}

function play(actions) {
  if (isBusy()) return;
  update(async () => {
    for (const action of actions) table = await request("/api/move", { turn: table.turn, action });
    return table;
  });
}

async function advise() {
  if (isBusy()) return;
  const [advice, { turn }] = [byId("advice"), table];
  const also = listed().length <= MOST_COMPARED ? listed().map(({ action }) => action) : [];
  advice.hidden = false;
  advice.replaceChildren(element("p", "note", "Playing the moves out..."));
  byId("ask").disabled = true;
  try {
    const { moves, method } = await request("/api/advice", { turn, also });
    const rows = moves.map((move) => {
      const wins = element("span", "", `${percent(move.win_share)}% `, element("span", "note", move.interval.map(percent).join("-")));
      return row("td", [moveButton(move), `${percent(move.chance)}%`, wins]);
    });
    const more = also.length ? "" : " To compare other moves, narrow the list by selecting or typing, and ask again.";
    advice.replaceChildren(element("table", "", row("th", ["Move", "Plays", "Wins"]), ...rows), element("p", "note", method + more));
  } catch (error) {
    advice.hidden = true;
    if (turn === table.turn) showError(error);
  }
  byId("ask").disabled = false;
}

function playTyped(event) {
  event.preventDefault();
  if (isBusy()) return;
  const [typed, moves] = [bare(byId("typed").value), listed()];
  const move = moves.find(({ name }) => bare(name) === typed) ?? (moves.length === 1 ? moves[0] : null);
  if (move) play([move.action]);
  else byId("hint").textContent = moves.length ? "Several moves match: type more." : "No legal move has that name.";
}

function newGame() {
  if (isBusy() || !(table.result || confirm("Give up this game and start another?"))) return;
  update(() => request("/api/new", { turn: table.turn }), true);
}

export function startPlaying(given) {
  board = given;
  board.onPlay = play;
  board.onSelect = selected;
  document.body.classList.add("playing");
  byId("typed").oninput = showMoves;
  byId("typing").onsubmit = playTyped;
  byId("ask").onclick = advise;
  byId("new-game").onclick = newGame;
  document.addEventListener("keydown", (event) => {
    if (/^[a-z]$/i.test(event.key) && !event.ctrlKey && !event.metaKey && !event.target.closest("select, dialog")) {
      byId("typed").focus({ preventScroll: true });
    }
  });
  return update(() => request("/api/game"));
}
