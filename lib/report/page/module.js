
// The page of one module. Rows of SPIR-V and of IR carry the word offset of a SPIR-V instruction,
// and those of SPIR-V and of source carry a place, which is all that links the three panes.

const SOURCE_SYNTAX = syntax({
  keyword: /^\s*#\w+|\b(?:if|else|for|while|do|switch|case|default|break|continue|return|discard|struct|layout|uniform|buffer|in|out|const)\b/,
});
const SPIRV_SYNTAX = syntax({ value: /%\w+/, operation: /\bOp[A-Z]\w*/ });
const IR_SYNTAX = syntax({
  value: /%\w+/,
  size: /^\d\w*/,
  keyword: /(?<=^ *|^\} )(?:spirnir|shader|decl_\w+|spec_const|impl|block|if|else|loop|break|continue|return|halt|call)\b/,
  operation: /@\w+|(?<=%\d+ = )\w+/,
});
const DEEPEST_INDENT = 24;
const MOST_USES_SHOWN = 12;

const source = new Pane($("#source"), SOURCE_SYNTAX, link);
const spirv = new Pane($("#spirv"), SPIRV_SYNTAX, link);
const ir = new Pane($("#ir"), IR_SYNTAX, link);
const panes = [source, spirv, ir];
let current = ir;
let shader;

const hex = (wordOffset) => (wordOffset * 4).toString(16).padStart(4, "0");

source.setRows(data.files.flatMap(({ name, lines }, file) => !lines.length ? [] : [
  { text: name, gutter: "", kind: "heading" },
  ...lines.map((text, i) => ({ text, gutter: i + 1, place: `${file}:${i + 1}` })),
]));
spirv.setRows(data.spirv.map(([text, offset, file, line]) =>
  ({ text, gutter: hex(offset), offset, file, line, place: line === undefined ? null : `${file}:${line}` })));
const spirvAt = new Map(spirv.rows.map((row, index) => [row.offset, index]));

/** Lights up what the selected row came from and what it became. */
function link(pane) {
  const row = pane.rows[pane.selected];
  const origins = pane === source
    ? spirv.rows.filter(({ place }) => place === row.place)
    : [spirv.rows[spirvAt.get(row.offset)]].filter(Boolean);
  const offsets = new Set(origins.map(({ offset }) => offset));
  source.isLit = ({ place }) => place && place === origins[0]?.place;
  spirv.isLit = ir.isLit = ({ offset }) => offsets.has(offset);
  for (const other of panes) {
    if (other !== pane) {
      Object.assign(other, { selected: -1, value: null });
      other.revealLit();
    }
    other.render();
  }
  makeCurrent(pane);
  inspect(pane, origins[0]);
}

function makeCurrent(pane) {
  current = pane;
  $("#search").placeholder = `Find in ${pane.view.ariaLabel}`;
}

/** Says in the footer where the row came from, and where its value is defined and used. */
function inspect(pane, origin) {
  const parts = [];
  if (origin?.place) parts.push(element("span", { className: "quiet" }, `${data.files[origin.file].name}:${origin.line} `));
  if (pane.value) {
    const { value } = pane, { definition, uses } = pane.mentions();
    const jump = (index) => element("button", {
      title: pane.rows[index].text.trim(),
      onclick() {
        pane.select(index, value);
        pane.view.focus();
      },
    }, pane.rows[index].gutter);
    parts.push(element("b", { className: "value" }, value));
    if (definition >= 0) parts.push(" defined at ", jump(definition));
    parts.push(` ${counted(uses.length, "use")} `, ...uses.slice(0, MOST_USES_SHOWN).map(jump));
    if (uses.length > MOST_USES_SHOWN) parts.push("…");
  }
  $("#inspector").replaceChildren(...parts);
}

/** The numbers of a step's lines. A pass that changed nothing has those of the step before. */
function linesOf(step) {
  const { runs } = shader.steps.findLast((candidate, index) => index <= step && candidate.runs.length);
  return runs.flatMap(([first, count]) => Array.from({ length: count }, (_, i) => first + i));
}

/** Which of the lines stay in order: a longest increasing subsequence of their old positions. */
function unmoved(before, after) {
  const positions = new Map(before.map((line, position) => [line, position]));
  const tails = [];
  for (const line of after) {
    const position = positions.get(line);
    if (position === undefined) continue;
    let low = 0, high = tails.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (tails[middle].position < position) low = middle + 1;
      else high = middle;
    }
    tails[low] = { line, position, previous: tails[low - 1] };
  }
  const kept = new Map();
  for (let tail = tails.at(-1); tail; tail = tail.previous) kept.set(tail.line, tail.position);
  return kept;
}

function rowsOf(lines) {
  let depth = 0;
  return lines.map((line, index) => {
    const [text, offset] = shader.lines[line];
    depth -= text.startsWith("}");
    const indent = Math.min(depth, DEEPEST_INDENT);
    depth += text.endsWith("{");
    return { line, text, offset, indent, gutter: index + 1 };
  });
}

/** The rows of a step, among those that its pass took away. */
function changedRows(before, after) {
  const kept = unmoved(before, after), old = rowsOf(before), rows = [];
  let next = 0;
  const takeRemoved = () => {
    for (; next < old.length && kept.get(old[next].line) !== next; ++next)
      rows.push({ ...old[next], kind: "removed", gutter: `−${old[next].gutter}` });
  };
  for (const row of rowsOf(after)) {
    takeRemoved();
    const isKept = next < old.length && old[next].line === row.line;
    next += isKept;
    rows.push(isKept ? row : { ...row, kind: "added", gutter: `+${row.gutter}` });
  }
  takeRemoved();
  return rows;
}

/** The nearest step in a direction whose pass changed something, or -1. */
function neighbour(direction) {
  let step = $("#step").selectedIndex + direction;
  while (shader.steps[step]?.runs.length === 0) step += direction;
  return shader.steps[step] ? step : -1;
}

function showStep(step) {
  if (step < 0) return;
  $("#step").selectedIndex = step;
  const selected = ir.rows[ir.selected]?.line, lines = linesOf(step);
  ir.setRows(step && $("#changes").checked ? changedRows(linesOf(step - 1), lines) : rowsOf(lines));
  const count = (kind) => ir.rows.filter((row) => row.kind === kind).length;
  const changes = count("added") + count("removed") ? `+${count("added")} −${count("removed")} · ` : "";
  $("#summary").textContent = changes + counted(shader.steps[step].instructions, "instruction");
  $("#previous").disabled = neighbour(-1) < 0;
  $("#next").disabled = neighbour(1) < 0;

  const same = ir.rows.findIndex(({ line }) => line === selected);
  if (same >= 0) return ir.select(same, ir.value);
  if (current === ir) $("#inspector").replaceChildren();
  const firstChange = ir.rows.findIndex(({ kind }) => kind);
  if (!ir.revealLit() && firstChange >= 0) ir.reveal(firstChange);
  ir.render();
}

function showShader(index) {
  shader = data.shaders[index];
  ir.selected = -1;
  $("#step").replaceChildren(...shader.steps.map(({ name, runs }, step) =>
    element("option", {}, `${step}. ${name}${runs.length ? "" : " (no change)"}`)));
  $("#step").title = shader.steps.length > 1 ? "" : "Give spirnir --passes=driver to step through passes";
  $("#interface").replaceChildren(...interfaceOf(shader));
  showStep(0);
}

function showView(name) {
  $("footer").hidden = name !== "code";
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaCurrent = button.dataset.view === name;
    $(`#${button.dataset.view}`).hidden = button.dataset.view !== name;
  }
}

function warningItem({ message, opcode, offset }) {
  const show = () => {
    showView("code");
    spirv.select(spirvAt.get(offset));
    spirv.view.focus();
  };
  const place = spirvAt.has(offset) ? element("button", { onclick: show }, `${opcode} at 0x${hex(offset)}`) : "";
  return element("li", {}, place, message);
}

function cycleValue(pane, direction) {
  const values = [...new Set(pane.valuesOf(pane.selected))];
  if (values.length) pane.select(pane.selected, values.at((values.indexOf(pane.value) + direction) % values.length));
}

function seekMention(pane, pick) {
  if (!pane.value || pane.selected < 0) return;
  const wanted = new Set(pick(pane.mentions()));
  pane.seek((_, index) => wanted.has(index), 1, pane.value);
}

/** A pane with no selection starts from what is lit in it, or else from the top of its view. */
function move(pane, distance) {
  const lit = pane.rows.findIndex(pane.isLit);
  pane.select(pane.selected >= 0 ? pane.selected + distance : lit >= 0 ? lit : pane.top);
}

const PANE_KEYS = {
  ArrowUp: (pane) => move(pane, -1),
  ArrowDown: (pane) => move(pane, 1),
  PageUp: (pane) => move(pane, -pane.pageSize),
  PageDown: (pane) => move(pane, pane.pageSize),
  Home: (pane) => pane.select(0),
  End: (pane) => pane.select(Infinity),
  ArrowLeft: (pane) => cycleValue(pane, -1),
  ArrowRight: (pane) => cycleValue(pane, 1),
  d: (pane) => seekMention(pane, ({ definition }) => [definition]),
  u: (pane) => seekMention(pane, ({ uses }) => uses),
};
const PAGE_KEYS = {
  "[": () => showStep(neighbour(-1)),
  "]": () => showStep(neighbour(1)),
  c: () => ir.seek(({ kind }, index) => kind && !ir.rows[index - 1]?.kind) && ir.view.focus(),
  "/": () => $("#search").focus(),
};

document.onkeydown = (event) => {
  // Some keyboards need Alt or AltGr for brackets, so only shortcuts of the browser's own are left.
  if (event.metaKey || event.ctrlKey !== event.altKey && !"[]".includes(event.key)) return;
  if (event.target === $("#search") || $("#code").hidden) return;
  const pane = panes.find(({ view }) => view === event.target);
  const action = (pane && PANE_KEYS[event.key]) || PAGE_KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action(pane);
};

$("#search").onkeydown = ({ key, shiftKey, target }) => {
  if (key === "Escape") current.view.focus();
  if (key !== "Enter" || !target.value) return;
  showView("code");
  const wanted = target.value.toLowerCase();
  if (!current.seek(({ text }) => text.toLowerCase().includes(wanted), shiftKey ? -1 : 1))
    $("#inspector").replaceChildren(element("span", { className: "alarm" }, "No line holds that text."));
};
for (const pane of panes) pane.view.onfocus = () => makeCurrent(pane);
for (const button of document.querySelectorAll("nav button")) button.onclick = () => showView(button.dataset.view);
$("#entry").onchange = ({ target }) => showShader(target.selectedIndex);
$("#step").onchange = $("#changes").onchange = () => showStep($("#step").selectedIndex);
$("#previous").onclick = PAGE_KEYS["["];
$("#next").onclick = PAGE_KEYS["]"];

document.title = $("#title").textContent = data.title;
$("#source").hidden = !source.rows.length;
for (const { name, stage } of data.shaders) $("#entry").append(element("option", {}, `${stage} ${name}`));
$("#warning-count").append(data.warnings.length);
$("#warning-count").classList.toggle("alarm", data.warnings.length > 0);
const warningList = $("#warnings").appendChild(element("ul", {}, data.warnings.length ? "" : "There are no warnings."));
for (const warning of data.warnings) warningList.append(warningItem(warning));
showView("code");
showShader(0);
ir.view.focus({ focusVisible: false });
