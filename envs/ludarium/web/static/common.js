// What playing and watching share: requests, the words round the board, the log and the result.

export const byId = (id) => document.getElementById(id);
export const pace = () => Number(byId("pace").value);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const isBusy = () => document.body.getAttribute("aria-busy") === "true";

let run = null;

/** Buttons that do nothing meanwhile show it. Unlike `disabled`, this leaves them the keyboard's focus. */
export function setBusy(busy) {
  for (const id of ["new-game", "ask"]) byId(id).setAttribute("aria-disabled", busy);
  document.body.setAttribute("aria-busy", busy);
}

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));

/** An error has the status, and the table if the server sent one with it. */
export async function request(path, body) {
  const headers = { "Content-Type": "application/json", ...(run && { "Ludarium-Run": run }) };
  const response = await fetch(path, { headers, method: body ? "POST" : "GET", body: JSON.stringify(body) }).catch(() => {
    throw new Error("the server does not answer; is the ludarium command still running?");
  });
  run = response.headers.get("Ludarium-Run");
  const message = await response.json();
  if (response.ok) return message;
  throw Object.assign(new Error(message.error), { status: response.status, table: message.frame && message });
}

export function showError(error) {
  byId("error").hidden = !error;
  byId("cause").textContent = error ? `Sorry: ${error.message}` : "";
  byId("retry").hidden = error?.status < 500;
}

/** On a small screen, the side's sections open one at a time. With none open, the log's new lines show. */
export function openTab(id) {
  byId("side").dataset.open = id;
  for (const tab of document.querySelectorAll("[aria-controls]")) {
    tab.ariaExpanded = tab.getAttribute("aria-controls") === id;
    byId(tab.getAttribute("aria-controls")).classList.toggle("open", tab.ariaExpanded === "true");
  }
  scrollLog();
}

/** To the summary of a round that has just ended, or else to the first new line or, in a few lines, result. */
export function scrollLog() {
  const log = byId("log");
  const fresh = [...log.querySelectorAll(".fresh")].filter((line) => line.offsetHeight);
  const result = log.clientHeight < 110 ? log.querySelector(".fresh.result") : null;
  const first = log.querySelector(".fresh.heading:has(+ .summary)") ?? result ?? fresh[0];
  log.scrollTop = first && !isBusy() ? first.offsetTop : log.scrollHeight;
}

function logLine({ text, style, forced }, you) {
  const parts = text.split(/(\bP\d\b|[Pp]layer \d|\b[Yy]our?\b)/);
  const seat = (part) => element("span", `seat seat-${/\d/.test(part) ? part.at(-1) : you}`, part);
  const item = element("li", style, ...parts.map((part, at) => (at % 2 ? seat(part) : part)));
  if (forced) item.append(" ", element("span", "forced", "only choice"));
  return item;
}

/** The log as far as the frame has got. */
export function showLog({ log, fresh, seat }, { told }) {
  const items = log.slice(0, told).map((line) => logLine(line, seat));
  items.slice(fresh).forEach((item) => item.classList.add("fresh"));
  byId("log").replaceChildren(...items);
  const count = items.slice(fresh).filter((item) => !item.matches(".heading")).length;
  byId("news-tab").textContent = count ? `Log (${count})` : "Log";
  scrollLog();
}

export function showWords(message, frame) {
  document.title = `${message.title} - Ludarium`;
  byId("title").textContent = message.title;
  byId("status").textContent = frame.status;
  byId("status").dataset.stage = frame.stage;
  byId("hint").textContent = frame.hint;
  byId("text").textContent = message.text;
}

export function showResult({ result, frame }, you) {
  byId("result").hidden = !result;
  if (!result) return;
  const { scores, winners, breakdown } = result;
  const yours = winners.length > 1 ? "You share the win." : "You win!";
  byId("verdict").textContent = winners.includes(you) ? yours : frame.status;
  byId("reason").textContent = frame.reason;
  const seats = scores.map((_, seat) => element("span", `seat seat-${seat}`, seat === you ? "You" : `P${seat}`));
  byId("breakdown").replaceChildren(
    row("th", [frame.unit, ...seats]),
    ...Object.keys(breakdown[0]).map((part) => row("td", [part.replaceAll("_", " "), ...breakdown.map((of) => of[part])])),
    row("td", ["total", ...scores]),
  );
}
