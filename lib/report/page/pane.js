
// A pane is a list of lines of code. Only the lines in view are in the document, so the size of a
// module does not slow it down.

/** Splits a line into [text, kind] by a pattern whose group names are the kinds. */
function tokenize(line, pattern) {
  const tokens = [];
  let at = 0;
  for (const match of line.matchAll(pattern)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    tokens.push([line.slice(at, match.index), ""], [match[0], kind]);
    at = match.index + match[0].length;
  }
  return [...tokens, [line.slice(at), ""]];
}

function syntax(kinds) {
  const all = { string: /"(?:[^"\\]|\\.)*"?/, comment: /\/\/.*/, ...kinds, number: /(?<![\w#])-?\d[\w.+-]*/ };
  return new RegExp(Object.entries(all).map(([kind, { source }]) => `(?<${kind}>${source})`).join("|"), "g");
}

const ROW_HEIGHT = parseInt(getComputedStyle(document.documentElement).getPropertyValue("--row"));
/** Past this many characters, a row is plain text: a node for each token would be too many. */
const LONGEST_COLOURED = 2000;

/** The pieces of `text`, which starts at `start` of its line, with a mark around the part in `range`. */
function marked(text, start, range) {
  const [from, to] = (range ?? [0, 0]).map((at) => Math.max(0, Math.min(at - start, text.length)));
  return from === to ? [text] : [text.slice(0, from), element("mark", {}, text.slice(from, to)), text.slice(to)];
}

/** A row has `text`, `gutter` and a `key` for addresses, and may have `indent` and `kind`. */
class Pane {
  rows = [];
  selected = -1;
  /** The value whose definition and uses stand out. */
  value = null;
  /** The start and end of what a search found in the selected row. */
  found = null;
  /** Whether the reader has selected all the text, of which the browser knows only what is drawn. */
  isAllSelected = false;
  isLit = () => false;

  constructor(section, pattern, onSelect) {
    Object.assign(this, { section, pattern, onSelect });
    this.view = Object.assign(section.querySelector(".pane"), { role: "listbox", tabIndex: 0 });
    this.list = this.view.appendChild(element("div", { className: "rows" }));
    this.view.onscroll = () => this.render();
    this.view.onpointerdown = ({ button }) => button || this.selectAll(false);
    this.view.onblur = () => this.selectAll(false);
    this.view.onclick = ({ target }) => {
      const row = target.closest(".row");
      // The end of a drag over some text is a click too; drawing again would lose that text.
      if (row && getSelection().isCollapsed)
        this.select(Number(row.dataset.index), target.matches(".value") ? target.textContent : undefined);
    };
    new ResizeObserver(() => this.render()).observe(this.view);
  }

  get pageSize() {
    return Math.max(1, Math.floor(this.view.clientHeight / ROW_HEIGHT));
  }

  get top() {
    return Math.floor(this.view.scrollTop / ROW_HEIGHT);
  }

  /** As a dump has it, so without the rows that a pass removed. */
  get text() {
    const lines = this.rows.filter(({ kind }) => kind !== "removed" && kind !== "heading");
    return lines.map(({ text, indent = 0 }) => `${"    ".repeat(indent)}${text}\n`).join("");
  }

  setRows(rows) {
    Object.assign(this, { rows, selected: -1, found: null });
    this.list.style.paddingTop = 0;
    this.list.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.list.replaceChildren();
  }

  valuesOf(index) {
    const tokens = tokenize(this.rows[index]?.text ?? "", this.pattern);
    return tokens.filter(([, kind]) => kind === "value").map(([text]) => text);
  }

  defines(index, value) {
    return this.rows[index].text.match(/^[\dx ]*(%\w+) = /)?.[1] === value;
  }

  /** The rows that define and use the current value: before the pass, if the selected row is one it removed. */
  mentions() {
    const found = { definition: -1, uses: [] };
    const wasRemoved = this.rows[this.selected].kind === "removed";
    this.rows.forEach((row, index) => {
      if (!row.text.includes(this.value) || !this.valuesOf(index).includes(this.value)) return;
      if (row.kind === (wasRemoved ? "added" : "removed")) return;
      if (this.defines(index, this.value)) found.definition = index;
      else found.uses.push(index);
    });
    return found;
  }

  selectAll(isAllSelected) {
    if (isAllSelected === this.isAllSelected) return;
    this.isAllSelected = isAllSelected;
    if (isAllSelected) getSelection().selectAllChildren(this.list);
    else if (this.view.contains(getSelection().anchorNode)) getSelection().removeAllRanges();
  }

  deselect() {
    Object.assign(this, { selected: -1, value: null, found: null });
  }

  select(index, value = undefined, found = null) {
    if (!this.rows.length) return;
    this.selectAll(false);
    this.found = found;
    this.selected = Math.max(0, Math.min(index, this.rows.length - 1));
    this.value = value ?? this.valuesOf(this.selected)[0] ?? null;
    this.reveal(this.selected);
    this.onSelect(this);
    this.revealSideways();
  }

  /** The next row that passes the test, going round at the ends, or -1. */
  next(test, direction = 1) {
    const count = this.rows.length;
    for (let distance = 1; distance <= count; ++distance) {
      const index = (Math.max(this.selected, -direction) + direction * distance + 2 * count) % count;
      if (test(this.rows[index], index)) return index;
    }
    return -1;
  }

  /** Selects the next place that holds the text, in any case. False if there is none. */
  search(text, direction) {
    const pattern = new RegExp(text.replace(/\W/g, "\\$&"), "gi");
    const startsIn = (row) => Array.from(row.text.matchAll(pattern), (match) => match.index);
    const further = !this.found ? [] :
      startsIn(this.rows[this.selected]).filter((start) => (start - this.found[0]) * direction > 0);
    const index = further.length ? this.selected : this.next((row) => row.text.search(pattern) >= 0, direction);
    if (index < 0) return false;
    const start = (further.length ? further : startsIn(this.rows[index])).at(direction > 0 ? 0 : -1);
    this.select(index, undefined, [start, start + text.length]);
    return true;
  }

  /** Scrolls as little as possible to a row nearby, and puts a distant one in the middle. */
  reveal(index) {
    const highest = index * ROW_HEIGHT, lowest = highest + ROW_HEIGHT - this.view.clientHeight;
    const nearest = Math.max(lowest, Math.min(this.view.scrollTop, highest));
    const isNear = Math.abs(nearest - this.view.scrollTop) <= 2 * ROW_HEIGHT;
    this.view.scrollTop = isNear ? nearest : (highest + lowest) / 2;
  }

  /** Scrolls along the selected row to what was found in it, or else to its value. */
  revealSideways() {
    const row = this.list.querySelector("[aria-selected=true]");
    const box = (row?.querySelector("mark") ?? row?.querySelector(".mention"))?.getBoundingClientRect();
    const { left } = this.view.getBoundingClientRect(), { clientWidth } = this.view;
    if (!box || (box.left >= left && box.right <= left + clientWidth)) return;
    const fitsAtStart = box.right - left + this.view.scrollLeft <= clientWidth;
    this.view.scrollLeft = fitsAtStart ? 0 : this.view.scrollLeft + box.left - left - clientWidth / 3;
  }

  /** Scrolls to where most rows are lit, since some are hoisted far from the rest. False if none is. */
  revealLit() {
    const lit = this.rows.flatMap((row, index) => this.isLit(row) ? [index] : []), { pageSize } = this;
    let best = [0, -1];
    for (let first = 0, last = 0; last < lit.length; ++last) {
      while (lit[last] - lit[first] >= pageSize - 2 && first < last) ++first;
      if (last - first > best[1] - best[0]) best = [first, last];
    }
    if (!lit.length) return false;
    const [first, last] = best.map((position) => lit[position]);
    if (first <= this.top || last >= this.top + pageSize)
      this.view.scrollTop = ((first + last + 1) * ROW_HEIGHT - this.view.clientHeight) / 2;
    return true;
  }

  renderRow(index) {
    const row = this.rows[index];
    const node = element("div", {
      id: `${this.section.id}-${index}`,
      className: `row ${row.kind ?? ""} ${this.isLit(row) ? "lit" : ""} ${row.errors ? "refused" : ""}`,
      role: "option",
      ariaSelected: index === this.selected,
    }, element("span", { className: "gutter" }, row.gutter), "  ".repeat(row.indent ?? 0));
    node.dataset.index = index;
    const tokens = tokenize(row.text.slice(0, LONGEST_COLOURED), this.pattern);
    const found = index === this.selected ? this.found : null;
    let start = 0;
    for (const [text, kind] of [...tokens, [row.text.slice(LONGEST_COLOURED), ""]]) {
      const token = node.appendChild(element("span", { className: kind }, ...marked(text, start, found)));
      start += text.length;
      if (kind === "value" && text === this.value) {
        token.classList.add("mention");
        token.classList.toggle("definition", this.defines(index, text));
      }
    }
    if (row.errors) node.append(element("span", { className: "alarm" }, `  ✖ ${row.errors.join("; ")}`));
    return node;
  }

  render() {
    const first = this.top, count = Math.min(this.pageSize + 2, this.rows.length - first);
    this.list.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.list.replaceChildren(...Array.from({ length: count }, (_, i) => this.renderRow(first + i)));
    if (this.isAllSelected) getSelection().selectAllChildren(this.list);
    this.view.setAttribute("aria-activedescendant", this.selected < 0 ? "" : `${this.section.id}-${this.selected}`);
  }
}
