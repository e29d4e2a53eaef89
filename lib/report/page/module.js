
// The page of one module. Rows of SPIR-V and of IR carry the word offset of a SPIR-V instruction,
// and those of SPIR-V and of source carry a line of code, which is all that links the three panes.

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
/** A value may have more uses than are worth a button each until the reader asks. */
const USES_AT_A_TIME = 100;

const source = new Pane($("#source"), SOURCE_SYNTAX, link);
const spirv = new Pane($("#spirv"), SPIRV_SYNTAX, link);
const ir = new Pane($("#ir"), IR_SYNTAX, link);
const panes = [source, spirv, ir];

/** What is shown. The controls and the address only repeat it. */
const shown = {
  view: "code",
  shader: null,
  step: 0,
  marksChanges: true,
  /** The pane that a search looks in. */
  pane: ir,
  /** The row of IR that was selected last, which is looked for again at each step. */
  followed: null,
};

const hex = (wordOffset) => (wordOffset * 4).toString(16).padStart(4, "0");
const titleOf = ({ stage, name }) => `${stage} ${name}`;

const errorsAt = new Map(data.leftOut.map((offset) => [offset, ["left out, with what it needs"]]));
for (const { isError, offset, message } of data.problems)
  if (isError && offset) errorsAt.set(offset, [...errorsAt.get(offset) ?? [], message]);

source.setRows(data.files.flatMap(({ name, lines }, file) => !lines.length ? [] : [
  { text: name, gutter: "", kind: "heading", key: `${file}.0` },
  ...lines.map(([text, number], index) => ({ text, gutter: number, code: `${[file, index]}`, key: `${file}.${index + 1}` })),
]));
spirv.setRows(data.spirv.map(([text, offset, place, code]) =>
  ({ text, gutter: hex(offset), key: `0x${hex(offset)}`, offset, place, code: code?.join(), errors: errorsAt.get(offset) })));
const spirvAt = new Map(spirv.rows.map((row, index) => [row.offset, index]));

function writeAddress() {
  const pane = panes.find(({ selected }) => selected >= 0);
  address.write({
    view: shown.view !== "code" && shown.view,
    entry: data.shaders.length > 1 && titleOf(shown.shader),
    pass: shown.step,
    changes: !shown.marksChanges && "hidden",
    [pane?.section.id]: pane?.rows[pane.selected].key,
  });
}

/** Lights up the SPIR-V rows, where they came from and what they became, in the panes but one. */
function light(origins, except) {
  const offsets = new Set(origins.map(({ offset }) => offset));
  source.isLit = ({ code }) => code && code === origins[0]?.code;
  spirv.isLit = ir.isLit = ({ offset }) => offsets.has(offset);
  for (const pane of panes) {
    if (pane !== except) {
      pane.deselect();
      pane.revealLit();
    }
    pane.render();
  }
}

const originsOf = ({ code, offset }) => offset === undefined
  ? spirv.rows.filter((row) => code && row.code === code)
  : [spirv.rows[spirvAt.get(offset)]].filter(Boolean);

/** Is told of each row that a pane selects. */
function link(pane) {
  const row = pane.rows[pane.selected], origins = originsOf(row);
  shown.followed = pane === ir ? row : null;
  light(origins, pane);
  makeCurrent(pane);
  inspect(pane, origins[0]);
  writeAddress();
}

function makeCurrent(pane) {
  shown.pane = pane;
  $("#search").placeholder = `Find in ${pane.view.ariaLabel}`;
}

/** Fills the list of uses in the footer. If the focus was there, it goes back to the code. */
function list(...parts) {
  if ($("#mentions").contains(document.activeElement)) shown.pane.view.focus();
  $("#mentions").replaceChildren(...parts);
}

/** Leaves only this in the footer. */
function tell(...parts) {
  list();
  $("#note").replaceChildren(...parts);
}

/** Buttons for the first of the rows, and one that is replaced by those for the next. */
function buttonsFor(indices, jump) {
  const buttons = indices.slice(0, USES_AT_A_TIME).map(jump), rest = indices.slice(USES_AT_A_TIME);
  const onclick = ({ target }) => {
    const more = buttonsFor(rest, jump);
    target.replaceWith(...more);
    more[0].focus();
  };
  return rest.length ? [...buttons, element("button", { onclick }, `${rest.length} more`)] : buttons;
}

/** Says in the footer what is wrong with the row, where it came from, and where its value is used. */
function inspect(pane, origin) {
  const row = pane.rows[pane.selected], parts = [];
  const say = (className, text) => parts.push(element("span", { className }, text), " ");
  if (row.errors) say("alarm", row.errors.join("; "));
  if (row.kind === "removed" && !ir.rows.some((other) => other.identity === row.identity && other.kind !== "removed"))
    say("alarm", fateOf(shown.shader, row.identity, shown.step));
  if (origin?.place) say("quiet", `${data.files[origin.place[0]].name}:${origin.place[1]}`);
  $("#note").replaceChildren(...parts);
  // While the reader goes through the uses of one value, their list and its focus stay as they are.
  const listed = $("#mentions b");
  if (listed?.textContent !== pane.value || listed.rows !== pane.rows) list(...pane.value ? mentionsOf(pane) : []);
}

function mentionsOf(pane) {
  const { value, rows } = pane, { definition, uses } = pane.mentions();
  const jump = (index) => element("button", {
    title: rows[index].text.trim().slice(0, 200),
    onclick: () => pane.select(index, value),
  }, rows[index].gutter);
  return [
    element("b", { className: "value", rows }, value),
    ...definition >= 0 ? [" defined at ", jump(definition)] : [],
    ` ${counted(uses.length, "use")} `,
    ...buttonsFor(uses, jump),
  ];
}

/** The nearest step in a direction whose pass changed something, or -1. */
function neighbour(direction) {
  const steps = shown.shader?.steps ?? [];
  let step = shown.step + direction;
  while (steps[step]?.runs.length === 0) step += direction;
  return steps[step] ? step : -1;
}

/** Selects the followed row as this step has it, or says what became of it. */
function follow(followed) {
  const isIt = (row) => row.identity === followed.identity;
  const kept = ir.rows.findIndex((row) => isIt(row) && row.kind !== "removed");
  const index = kept >= 0 ? kept : ir.rows.findIndex(isIt);
  if (index >= 0) return ir.select(index, ir.valuesOf(index).includes(ir.value) ? ir.value : undefined);
  // What the same SPIR-V instruction has become is the nearest thing to it.
  light(originsOf(followed), null);
  tell(element("span", { className: "alarm" }, fateOf(shown.shader, followed.identity, shown.step)), " ",
    element("code", {}, followed.text));
}

function showStep(step) {
  const { shader, marksChanges, followed } = shown;
  if (!shader?.steps[step]) return;
  $("#step").selectedIndex = shown.step = step;
  $("#changes").checked = marksChanges;
  const rows = step && marksChanges ? changedRows(shader, step) : rowsOf(shader, step);
  for (const row of rows) row.errors = errorsAt.get(row.offset);
  ir.setRows(rows);
  const count = (kind) => rows.filter((row) => row.kind === kind).length;
  const changes = count("added") + count("removed") ? `+${count("added")} −${count("removed")} · ` : "";
  $("#summary").textContent = changes + counted(shader.steps[step].instructions, "instruction");
  setEnabled($("#previous"), neighbour(-1) >= 0);
  setEnabled($("#next"), neighbour(1) >= 0);

  if (followed) {
    follow(followed);
  } else {
    const firstChange = rows.findIndex(({ kind }) => kind);
    if (!ir.revealLit() && firstChange >= 0) ir.reveal(firstChange);
    ir.render();
  }
  writeAddress();
}

function showShader(shader, step = 0) {
  if (shown.followed) tell();
  Object.assign(shown, { shader, followed: null });
  $("#entry").selectedIndex = data.shaders.indexOf(shader);
  $("#step").replaceChildren(...shader.steps.map(({ name, runs }, index) =>
    element("option", {}, `${index}. ${name}${runs.length ? "" : " (no change)"}`)));
  $("#step").title = shader.steps.length > 1 ? "" : "Give spirnir --passes=driver to step through passes";
  $("#interface").replaceChildren(...interfaceOf(shader));
  showStep(shader.steps[step] ? step : 0);
}

function showView(name) {
  shown.view = name;
  $("footer").hidden = name !== "code";
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaCurrent = button.dataset.view === name;
    $(`#${button.dataset.view}`).hidden = button.dataset.view !== name;
  }
  writeAddress();
}

/** Shows what the fields of an address say. With no selection, that is the first error, if any. */
function showAddress(fields) {
  shown.shader = data.shaders.find((shader) => titleOf(shader) === fields.entry) ?? data.shaders[0];
  // Rows can be scrolled to only while they are displayed.
  showView("code");
  light([], null);
  tell();
  shown.marksChanges = fields.changes !== "hidden";
  if (shown.shader) showShader(shown.shader, Number(fields.pass) || 0);
  const pane = panes.find(({ section }) => section.id in fields);
  const [target, index] = pane
    ? [pane, pane.rows.findIndex(({ key }) => key === fields[pane.section.id])]
    : [spirv, spirvAt.get(data.problems.find(({ isError, offset }) => isError && spirvAt.has(offset))?.offset) ?? -1];
  if (index >= 0) target.select(index);
  shown.pane.view.focus({ preventScroll: index < 0 });
  const isErrorElsewhere = index < 0 && data.problems.some(({ isError }) => isError);
  if (["interface", "warnings"].includes(fields.view)) showView(fields.view);
  else if (isErrorElsewhere) showView("warnings");
}
