
// The keys and controls of a module's page, and its start.

function problemItem({ isError, message, opcode, offset }) {
  const show = () => {
    showView("code");
    spirv.select(spirvAt.get(offset));
    spirv.view.focus();
  };
  const where = `${opcode} at 0x${hex(offset)}`;
  const place = spirvAt.has(offset) ? element("button", { onclick: show }, where) : offset ? `${where}: ` : "";
  return element("li", { className: isError ? "alarm" : "" }, place, message);
}

function cycleValue(pane, direction) {
  const values = [...new Set(pane.valuesOf(pane.selected))];
  if (values.length) pane.select(pane.selected, values.at((values.indexOf(pane.value) + direction) % values.length));
}

function seekMention(pane, pick) {
  if (!pane.value || pane.selected < 0) return;
  const wanted = new Set(pick(pane.mentions())), index = pane.next((_, candidate) => wanted.has(candidate));
  if (index >= 0) pane.select(index, pane.value);
}

function seekChange() {
  const index = ir.next(({ kind }, candidate) => kind && !ir.rows[candidate - 1]?.kind);
  if (index < 0) return;
  ir.select(index);
  ir.view.focus();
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
  c: seekChange,
  "/"() {
    $("#search").focus();
    $("#search").select();
  },
};

function actionFor(event, pane) {
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "a") return pane && (() => pane.selectAll(true));
  // Some keyboards need Alt or AltGr for brackets, so only shortcuts of the browser's own are left.
  if (event.metaKey || event.ctrlKey !== event.altKey && !"[]".includes(event.key)) return null;
  return (pane && PANE_KEYS[event.key]) || PAGE_KEYS[event.key];
}

document.onkeydown = (event) => {
  if (event.target === $("#search") || shown.view !== "code") return;
  const pane = panes.find(({ view }) => view === event.target), action = actionFor(event, pane);
  if (!action) return;
  event.preventDefault();
  action(pane);
};

// The browser's own Select All takes in the whole page, but means the pane that is in use.
document.oncopy = (event) => {
  const { pane, view } = shown;
  const isWholePage = document.activeElement === pane.view && getSelection().containsNode(pane.view);
  if (view !== "code" || !(pane.isAllSelected || isWholePage)) return;
  event.clipboardData.setData("text/plain", pane.text);
  event.preventDefault();
};

$("#search").onkeydown = (event) => {
  const { key, shiftKey, target } = event;
  if (key !== "Escape" && (key !== "Enter" || !target.value)) return;
  // The browser would clear the text at Escape, and the next search may want it.
  event.preventDefault();
  showView("code");
  if (key === "Escape") shown.pane.view.focus();
  else if (!shown.pane.search(target.value, shiftKey ? -1 : 1))
    tell(element("span", { className: "alarm" }, "No line holds that text."));
};
for (const pane of panes) pane.view.onfocus = () => makeCurrent(pane);
for (const button of document.querySelectorAll("nav button")) button.onclick = () => showView(button.dataset.view);
$("#entry").onchange = ({ target }) => showShader(data.shaders[target.selectedIndex]);
$("#step").onchange = ({ target }) => showStep(target.selectedIndex);
$("#changes").onchange = ({ target }) => {
  shown.marksChanges = target.checked;
  showStep(shown.step);
};
$("#previous").onclick = PAGE_KEYS["["];
$("#next").onclick = PAGE_KEYS["]"];

document.title = $("#title").textContent = data.title;
$("#source").hidden = !source.rows.length;
// A module that was refused may have no IR at all.
for (const part of ["#ir", "#entry", "[data-view=interface]"]) $(part).hidden = !data.shaders.length;
makeCurrent(data.shaders.length ? ir : spirv);
for (const shader of data.shaders) $("#entry").append(element("option", {}, titleOf(shader)));
if (data.problems.some(({ isError }) => isError)) $("#warning-title").textContent = "Errors and warnings";
$("#warning-count").append(data.problems.length);
$("#warning-count").classList.toggle("alarm", data.problems.length > 0);
const problemList = $("#warnings").appendChild(element("ul", {}, data.problems.length ? "" : "There are no warnings."));
for (const problem of data.problems) problemList.append(problemItem(problem));
address.follow(showAddress);
