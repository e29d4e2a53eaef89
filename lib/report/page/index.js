
// The index of a batch: a table that sorts by any column.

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
let shown = PAGE_SIZE;

function cell(row, { key, isCount }) {
  if (isCount) return element("td", { className: "count" }, row[key].toLocaleString("en"));
  if (key === "file" && row.url) return element("td", {}, element("a", { href: row.url }, row.file));
  return element("td", { className: row.error ? "alarm" : "" }, row[key]);
}

function render() {
  const wanted = $("#search").value.toLowerCase();
  const rows = data.filter((row) => `${row.file} ${row.stage} ${row.error}`.toLowerCase().includes(wanted));
  $("tbody").replaceChildren();
  for (const row of rows.slice(0, shown))
    $("tbody").append(element("tr", {}, ...COLUMNS.map((column) => cell(row, column))));
  $("#more").hidden = rows.length <= shown;
}

/** The first click puts the largest counts, or the errors, on top; the next reverses the order. */
function sortBy(column, heading) {
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : column.isCount || column.key === "error";
  for (const other of heading.parentNode.children) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
  const { key } = column;
  data.sort((a, b) => ((a[key] > b[key]) - (a[key] < b[key])) * (descending ? -1 : 1));
  render();
}

for (const column of COLUMNS) {
  const heading = element("th", { className: column.isCount ? "count" : "" });
  heading.append(element("button", { id: `by-${column.key}`, onclick: () => sortBy(column, heading) }, column.title));
  $("thead tr").append(heading);
}
$("#search").oninput = render;
$("#more").onclick = () => {
  shown += PAGE_SIZE;
  render();
};
document.title = $("#title").textContent =
  `${counted(data.length, "module")}, ${data.filter((row) => row.error).length} failed`;
render();
