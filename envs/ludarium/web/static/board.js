// The picture, and the clicks that make a gesture: select its picks in any order, then click its target.

const nameOf = (region) => region.dataset.name;
const letters = (text) => text.toLowerCase().replace(/(?<!\d)[\s-]+|[\s-]+(?!\d)/g, "");

/** What is left of `picks` without these names, or null if they are not all among them. */
function without(picks, names) {
  const left = [...picks];
  for (const name of names) {
    if (!left.includes(name)) return null;
    left.splice(left.indexOf(name), 1);
  }
  return left;
}

export class Board {
  #gestures = [];
  #selected = [];
  #hovered = null;
  /** Called with a gesture's actions. */
  onPlay = () => {};
  /** Called with the gestures that the selection may yet become, and with the name and label of a region that a click missed on. */
  onSelect = () => {};

  constructor(root) {
    this.root = root;
    const on = (type, handle) => root.addEventListener(type, (event) => handle(event.target.closest(".region"), event));
    on("click", (region) => region && this.#click(region));
    on("keydown", (region, event) => region && this.#key(region, event));
    on("pointerover", (region) => this.#hover(region));
    on("focusin", (region) => this.#hover(region));
    root.addEventListener("pointerleave", () => this.#hover(null));
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#select([]));
  }

  #all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  get selection() {
    return this.#selected.map(nameOf);
  }

  show({ panels, gestures }) {
    const columns = [...this.root.children];
    const drawn = columns.map(() => []);
    panels.forEach(({ column, svg }, order) => {
      const holder = document.createElement("template");
      holder.innerHTML = svg;
      holder.content.firstChild.style.order = order;
      drawn[column].push(holder.content.firstChild);
    });
    columns.forEach((column, at) => column.replaceChildren(...drawn[at]));
    this.#gestures = gestures;
    this.#hovered = null;
    this.#select([]);
  }

  /** The words on what a single click for this action would hit, if there is such a thing. */
  labelOf(action) {
    const gesture = this.#gestures.find(({ actions, picks }) => actions[0] === action && !picks.length);
    return this.#all(".region").find((region) => nameOf(region) === gesture?.target)?.textContent ?? "";
  }

  /** Clicks the region with this label, and returns whether there is one. */
  press(label) {
    const region = this.#all(".region").find((one) => letters(one.textContent) === letters(label));
    if (region) this.#click(region);
    return Boolean(region);
  }

  /** Marks where an action would be clicked. */
  point(action) {
    const gesture = this.#gestures.find(({ actions }) => actions.length === 1 && actions[0] === action);
    let names = gesture ? [...gesture.picks, gesture.target] : [];
    for (const region of this.#all(".region")) {
      const left = without(names, [nameOf(region)]);
      region.classList.toggle("pointed", left !== null);
      names = left ?? names;
    }
  }

  /** Scrolls so that the choices lie between these heights, with as much of the board's top as will fit. */
  reveal(top, bottom, always, focus) {
    const names = new Set(this.#gestures.flatMap(({ picks, target }) => [...picks, target]));
    const boxes = this.#all(".region").filter((region) => names.has(nameOf(region))).map((region) => region.getBoundingClientRect());
    const above = Math.min(...boxes.map((box) => box.top)) - top;
    const below = Math.max(...boxes.map((box) => box.bottom)) - bottom;
    const start = this.root.getBoundingClientRect().top - top;
    if (always || above < 0 || below > 0) scrollBy(0, Math.min(above, Math.max(start, below + 2)));
    if (focus) this.#all(".pick, .target")[0]?.focus({ preventScroll: true });
  }

  #completed(region) {
    const isReady = (picks) => !picks.length || without(picks, this.selection)?.length === 0;
    return this.#gestures.find(({ picks, target }) => target === nameOf(region) && isReady(picks));
  }

  #extends(names) {
    return this.#gestures.filter(({ picks }) => without(picks, names));
  }

  #click(region) {
    const gesture = this.#completed(region);
    if (gesture) this.onPlay(gesture.actions);
    else if (this.#selected.includes(region)) this.#select(this.#selected.filter((other) => other !== region));
    else if (this.#extends([...this.selection, nameOf(region)]).length) this.#select([...this.#selected, region]);
    else if (this.#extends([nameOf(region)]).length) this.#select([region]);
    else this.#miss(region);
  }

  /** A finger cannot hover, so it gets a region's overlay and label this way. */
  #miss(region) {
    this.#hover(region);
    this.onSelect(this.#gestures.filter(({ target }) => target === nameOf(region)), nameOf(region), region.textContent);
  }

  #key(region, event) {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!way) return this.#click(region);
    const middle = (one) => (({ x, y, width, height }) => [x + width / 2, y + height / 2])(one.getBoundingClientRect());
    const [x, y] = middle(region);
    const cost = (other) => {
      const [across, down] = [middle(other)[0] - x, middle(other)[1] - y];
      const ahead = across * way[0] + down * way[1];
      return ahead > 1 ? ahead + 3 * Math.abs(across * way[1] + down * way[0]) : Infinity;
    };
    this.#all("[tabindex]").filter((other) => cost(other) < Infinity).sort((a, b) => cost(a) - cost(b))[0]?.focus();
  }

  #select(regions) {
    this.#selected = regions;
    const open = this.#extends(this.selection);
    const picks = new Set(open.flatMap((gesture) => without(gesture.picks, this.selection)));
    const firstPicks = new Set(this.#gestures.flatMap((gesture) => gesture.picks));
    for (const region of this.#all(".region")) {
      const [selected, target] = [regions.includes(region), Boolean(this.#completed(region))];
      region.classList.toggle("selected", selected);
      region.classList.toggle("target", target);
      region.classList.toggle("pick", !selected && !target && picks.has(nameOf(region)));
      const attributes = { tabindex: 0, role: "button", "aria-pressed": selected };
      for (const [name, value] of Object.entries(attributes)) {
        if (target || firstPicks.has(nameOf(region))) region.setAttribute(name, value);
        else region.removeAttribute(name);
      }
    }
    this.#hover(this.#hovered);
    this.onSelect(regions.length ? open : null);
  }

  #hover(region) {
    this.#hovered = region;
    const overlays = this.#all(".overlay");
    const pointed = overlays.find((overlay) => region && nameOf(overlay) === nameOf(region));
    for (const overlay of overlays) {
      overlay.classList.toggle("shown", pointed ? overlay === pointed : this.selection.includes(nameOf(overlay)));
    }
  }
}
