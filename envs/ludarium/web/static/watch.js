// Stepping through a replay. The address keeps the step and the seat, for a reload or a link.

import { byId, pace, pause, request, setBusy, showError, showLog, showResult, showWords } from "./common.js";

let board;
let shown;
let wanted;
let loading = null;
let run = null;

function show(message) {
  const { frame, step, steps, seat, players } = (shown = message);
  showWords(message, frame);
  showResult(message);
  showLog(message.log, message.told_before, frame.told);
  board.show(frame);
  byId("stage").textContent = frame.stage;
  byId("back").hidden = !message.can_play;
  byId("step").max = steps;
  byId("step").value = wanted.step;
  byId("step-count").textContent = `${step} / ${steps}`;
  if (!byId("seen-by").length) {
    const seats = players.map((name, at) => new Option(`player ${at}${name && `: ${name.slice(-40)}`}`, at));
    byId("seen-by").append(new Option("a spectator", ""), ...seats);
    byId("seen-by").value = seat ?? "";
  }
}

/** One request is out at a time, so dragging the slider skips steps. */
async function load() {
  setBusy(true);
  try {
    for (let asked; asked !== wanted; ) {
      asked = wanted;
      const query = new URLSearchParams(asked.seat === "" ? { step: asked.step } : asked);
      show(await request(`/api/replay?${query}`));
      history.replaceState(null, "", `#${query}`);
    }
    showError(null);
  } catch (error) {
    showError(error);
    setRunning(false);
  }
  loading = null;
  setBusy(false);
}

function go(step, seat = wanted.seat) {
  wanted = { step: Math.max(0, Math.min(step, shown?.steps ?? step)), seat };
  return (loading ??= load());
}

async function setRunning(on) {
  const mine = (run = on ? {} : null);
  byId("run").textContent = on ? "Pause" : "Play";
  if (!on) return;
  if (wanted.step === shown.steps) await go(0);
  while (run === mine && wanted.step < shown.steps) {
    await go(wanted.step + 1);
    if (shown.frame.told > shown.told_before) await pause(pace());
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
  byId("previous").onclick = () => jump(wanted.step - 1);
  byId("next").onclick = () => jump(wanted.step + 1);
  byId("step").oninput = () => jump(Number(byId("step").value));
  byId("run").onclick = () => setRunning(!run);
  byId("seen-by").onchange = () => go(wanted.step, byId("seen-by").value);
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: wanted.step - 1, ArrowRight: wanted.step + 1, Home: 0, End: shown?.steps }[event.key];
    if (step === undefined || event.altKey || event.target.closest("input, select, dialog")) return;
    event.preventDefault();
    jump(step);
  });
  const kept = new URLSearchParams(location.hash.slice(1));
  return go(Number(kept.get("step")) || 0, kept.get("seat") ?? "");
}
