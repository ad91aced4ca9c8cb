// Stepping through a replay. The address keeps the step and the seat, for a reload or a link.

import { byId, element, pace, pause, request, scrollLog, setBusy, showError, showLog, showResult, showWords } from "./common.js";

let board;
let shown;
let wanted;
let loading = null;
let run = null;

const after = (step) => shown?.stops.find((stop) => stop > step) ?? step;
const before = (step) => shown?.stops.findLast((stop) => stop < step) ?? step;

function showSeats({ players, asked }) {
  const names = ["a spectator", ...players.map((name, at) => `player ${at}${name && `: ${name.slice(-40)}`}${asked.includes(at) ? " (with prompts)" : ""}`)];
  if (names.join() !== [...byId("seen-by").options].map(({ text }) => text).join()) {
    byId("seen-by").replaceChildren(...names.map((name, at) => new Option(name, at ? at - 1 : "")));
  }
  byId("seen-by").value = wanted.seat;
}

function exchange({ prompt, reply, refusal }) {
  return [
    element("h2", "", refusal === null ? "The model's reply" : "A reply that was refused"),
    element("pre", "", reply),
    element("p", "note", refusal ?? ""),
    element("details", "", element("summary", "", "Its prompt"), element("pre", "", prompt)),
  ];
}

function show(message) {
  const { frame, step, steps, stops, exchanges } = (shown = message);
  showWords(message, frame);
  showResult(message);
  showSeats(message);
  board.show(frame);
  byId("exchanges").replaceChildren(...exchanges.flatMap(exchange));
  if (!exchanges.length) byId("exchanges").append(element("p", "note", "The model was not asked for this step."));
  else if (exchanges.at(-1).refusal !== null) byId("exchanges").append(element("p", "", "So the move was made at random."));
  byId("exchanges").hidden = !message.asked.includes(message.seat);
  showLog(message, frame);
  if (!stops.includes(step)) byId("hint").textContent = "This step is a secret in this view. Next skips such steps.";
  byId("stage").textContent = frame.stage;
  byId("back").hidden = !message.can_play;
  byId("step").max = steps;
  byId("step").value = wanted.step;
  byId("step-count").textContent = `${step} / ${steps}`;
}

/** One request is out at a time, so dragging the slider skips steps. */
async function load() {
  setBusy(true);
  showError(null);
  for (let asked; asked !== wanted; ) {
    asked = wanted;
    const query = () => new URLSearchParams(asked.seat === "" ? { step: asked.step } : asked);
    try {
      const message = await request(`/api/replay?${query()}`);
      asked.step = message.step;
      show(message);
      history.replaceState(null, "", `#${query()}`);
    } catch (error) {
      showError(error);
      setRunning(false);
      // The game may be another one, which has no such seat.
      if (error.status < 500 && (asked.seat !== "" || asked.step)) wanted = { step: asked.seat === "" ? 0 : asked.step, seat: "" };
    }
  }
  loading = null;
  setBusy(false);
  scrollLog();
}

function go(step, seat = wanted.seat) {
  wanted = { step, seat };
  return (loading ??= load());
}

function goToAddress() {
  const kept = new URLSearchParams(location.hash.slice(1));
  return go(Math.round(Math.max(0, Math.min(Number(kept.get("step")) || 0, 1e9))), kept.get("seat") ?? "");
}

async function setRunning(on) {
  const mine = (run = on ? {} : null);
  byId("run").textContent = on ? "Pause" : "Play";
  if (!on || !shown) return;
  if (wanted.step === shown.steps) await go(0);
  while (run === mine && wanted.step < shown.steps) {
    await go(after(wanted.step));
    await pause(pace());
  }
  if (run === mine) setRunning(false);
}

export function startWatching(given) {
  board = given;
  document.body.classList.add("watching");
  const jump = (step) => {
    setRunning(false);
    go(step);
  };
  byId("previous").onclick = () => jump(before(wanted.step));
  byId("next").onclick = () => jump(after(wanted.step));
  byId("step").oninput = () => jump(Number(byId("step").value));
  byId("run").onclick = () => setRunning(!run);
  byId("seen-by").onchange = () => go(wanted.step, byId("seen-by").value);
  byId("retry").onclick = () => go(wanted.step);
  addEventListener("hashchange", goToAddress);
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: before(wanted.step), ArrowRight: after(wanted.step), Home: 0, End: shown?.steps }[event.key];
    if (step === undefined || event.altKey || event.target.closest("dialog")) return;
    event.preventDefault();
    jump(step);
  });
  return goToAddress();
}
