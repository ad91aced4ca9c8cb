// The second click of a double click, or a held key, would make a move in a position that the player has not seen.

import { isBusy } from "./common.js";

const [SOON, NEAR] = [400, 24]; // milliseconds and pixels; a double tap does not always count its clicks

let latest = null;
let acted = null;

const apart = (one, other) => Math.hypot((one.clientX ?? 0) - (other.clientX ?? 0), (one.clientY ?? 0) - (other.clientY ?? 0));

function drop(event) {
  const isPress = event.type === "click" || event.key === "Enter" || event.key === " ";
  const follows = acted && (event.detail > 1 || (event.timeStamp - acted.timeStamp < SOON && apart(event, acted) < NEAR));
  const isEcho = isPress && (event.repeat || follows);
  latest = event;
  acted = isEcho || (event.type === "click" && isBusy()) ? event : null;
  if (!isEcho) return;
  event.preventDefault();
  event.stopPropagation();
}

/** The latest click or key press has changed the game. */
export const hasActed = () => (acted = latest);

export function dropEchoes() {
  for (const type of ["click", "keydown"]) addEventListener(type, drop, true);
}
