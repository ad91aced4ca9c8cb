// What playing and watching share: requests, the words round the board, and the result.

export const byId = (id) => document.getElementById(id);
export const pace = () => Number(byId("pace").value);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const isBusy = () => document.body.getAttribute("aria-busy") === "true";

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

export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error("the server does not answer; is the ludarium command still running?");
  });
  const message = await response.json();
  if (!response.ok) throw Object.assign(new Error(message.error), { status: response.status });
  return message;
}

export function showError(error) {
  byId("error").hidden = !error;
  byId("error").textContent = error ? `Sorry: ${error.message}` : "";
}

/** The log as far as `told`, with the lines from `fresh` on marked. */
export function showLog(lines, fresh, told) {
  const log = byId("log");
  const items = [...log.children];
  let kept = 0;
  while (kept < Math.min(told, items.length) && items[kept].textContent === lines[kept]) kept += 1;
  items.slice(kept).forEach((item) => item.remove());
  for (const line of lines.slice(kept, told)) {
    const parts = line.split(/([Pp]layer \d)/);
    log.append(element("li", "", ...parts.map((part, at) => (at % 2 ? element("span", `seat seat-${part.at(-1)}`, part) : part))));
  }
  [...log.children].forEach((item, at) => item.classList.toggle("fresh", at >= fresh));
  log.scrollTop = log.scrollHeight;
}

export function showWords(message, frame) {
  document.title = `${message.title} - Ludarium`;
  byId("title").textContent = message.title;
  byId("status").textContent = frame.status;
  byId("hint").textContent = frame.hint;
  byId("text").textContent = message.text;
}

export function showResult({ result, frame }, you) {
  byId("result").hidden = !result;
  if (!result) return;
  const { scores, winners, breakdown } = result;
  const yours = winners.length > 1 ? "You share the win." : "You win!";
  byId("verdict").textContent = winners.includes(you) ? yours : frame.status;
  const seats = scores.map((_, seat) => element("span", `seat seat-${seat}`, seat === you ? "You" : `P${seat}`));
  byId("breakdown").replaceChildren(
    row("th", ["Points", ...seats]),
    ...Object.keys(breakdown[0]).map((part) => row("td", [part.replaceAll("_", " "), ...breakdown.map((of) => of[part])])),
    row("td", ["total", ...scores]),
  );
}
