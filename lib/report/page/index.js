
// The index of a batch: a table of modules that sorts by any column, and one of the pipelines that
// a capture made of them.

const COLUMNS = [
  { key: "file", title: "File" },
  { key: "stage", title: "Stage" },
  { key: "bytes", title: "Size in bytes", isCount: true },
  { key: "instructions", title: "Instructions", isCount: true },
  { key: "warnings", title: "Warnings", isCount: true },
  { key: "error", title: "Error" },
];
// Laying out tens of thousands of rows at each click would take seconds.
const PAGE_SIZE = 1000;

const modules = data.filter((row) => !row.stages), pipelines = data.filter((row) => row.stages);
const pageOf = new Map(modules.map(({ file, url }) => [file, url]));
/** `sort` is the key of a column, and `order` is as aria-sort says it. */
const state = { filter: "", sort: "", order: "", pages: 1 };

function cell(row, { key, isCount }) {
  if (isCount) return element("td", { className: "count" }, row[key].toLocaleString("en"));
  const content = key === "file" && row.url ? element("a", { href: row.url }, row.file) : row[key];
  return element("td", { className: `${key} ${row.error ? "alarm" : ""}` }, content);
}

function stageItem({ file, stage, name, values }) {
  const title = `${stage} ${name}`, url = pageOf.get(file);
  const link = url ? element("a", { href: `${url}#${new URLSearchParams({ entry: title })}` }, title) : title;
  return element("div", {}, link, element("span", { className: "quiet" }, ` ${file}`), values && ` --spec=${values}`);
}

const moduleRow = (row) => element("tr", {}, ...COLUMNS.map((column) => cell(row, column)));
const pipelineRow = ({ file, kind, stages }) => element("tr", {},
  element("td", { className: "file" }, file), element("td", {}, kind), element("td", {}, ...stages.map(stageItem)));

/** Shows those of the rows that pass the filter, and returns whether there are more. */
function fill(body, rows, wordsOf, render) {
  const wanted = state.filter.toLowerCase(), shown = state.pages * PAGE_SIZE;
  const passing = rows.filter((row) => wordsOf(row).join(" ").toLowerCase().includes(wanted));
  body.replaceChildren();
  for (const row of passing.slice(0, shown)) body.append(render(row));
  return passing.length > shown;
}

function update(changes) {
  const { filter, sort, order, pages } = Object.assign(state, changes);
  const compare = (a, b) => ((a[sort] > b[sort]) - (a[sort] < b[sort])) * (order === "descending" ? -1 : 1);
  const hasMore = [
    fill($("#index tbody"), [...modules].sort(compare), (row) => [row.file, row.stage, row.error], moduleRow),
    fill($("#pipelines tbody"), pipelines, (row) => [row.file, row.kind, ...row.stages.flatMap(Object.values)], pipelineRow),
  ].includes(true);
  $("#more").hidden = !hasMore && document.activeElement !== $("#more");
  setEnabled($("#more"), hasMore);
  for (const { key } of COLUMNS) $(`#by-${key}`).parentNode.ariaSort = key === sort ? order : null;
  if ($("#search").value !== filter) $("#search").value = filter;
  address.write({ filter, sort, order, pages: pages > 1 && pages });
}

/** The first click puts the largest counts, or the errors, on top; the next reverses the order. */
function sortBy({ key, isCount }) {
  const descending = key === state.sort ? state.order === "ascending" : isCount || key === "error";
  update({ sort: key, order: descending ? "descending" : "ascending" });
}

for (const column of COLUMNS) {
  const button = element("button", { id: `by-${column.key}`, onclick: () => sortBy(column) }, column.title);
  $("#index thead tr").append(element("th", { className: column.isCount ? "count" : "" }, button));
}
$("#pipelines").hidden = !pipelines.length;
$("#search").oninput = ({ target }) => update({ filter: target.value });
$("#more").onclick = () => update({ pages: state.pages + 1 });
document.title = $("#title").textContent = [
  counted(modules.length, "module"),
  pipelines.length && counted(pipelines.length, "pipeline"),
  `${modules.filter((row) => row.error).length} failed`,
].filter(Boolean).join(", ");
address.follow(({ filter = "", sort = "", order = "", pages }) => update({ filter, sort, order, pages: Number(pages) || 1 }));
