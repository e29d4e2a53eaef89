
// The interface of a shader: locations by components, built-ins, and resources.

const LOW_LOCATIONS = 32;

const titled = (title, content) => element("section", {}, element("h2", {}, title), content);
const headings = (titles) => element("tr", {}, ...titles.map((title) => element("th", {}, title)));
const labelOf = (variable) => variable.name || "(no name)";

function qualifiersOf(variable) {
  return [variable.interpolation, variable.precision, variable.qualifiers, variable.access].flat().filter(Boolean);
}

function listing(title, variables, columns) {
  if (!variables.length) return "";
  const table = element("table", {}, headings([...Object.keys(columns), "Name", "Type", "Qualifiers"]));
  for (const variable of variables) {
    const texts = [...Object.values(columns).map((key) => variable[key] ?? ""),
      labelOf(variable), variable.type, qualifiersOf(variable).join(", ")];
    table.append(element("tr", {}, ...texts.map((text) => element("td", {}, text))));
  }
  return titled(title, table);
}

/** Rows of four components, by location. Variables that overlap get a row each. */
function gridRows(variables) {
  const locations = new Map();
  // The low locations show even when they are free.
  const highest = Math.max(...variables.map(({ location }) => Math.min(location, LOW_LOCATIONS)));
  for (let location = 0; location < highest; ++location) locations.set(location, [Array(4).fill(null)]);
  variables.forEach((variable, order) => {
    for (const [location, first, count] of variable.cells) {
      if (!locations.has(location)) locations.set(location, []);
      const rows = locations.get(location);
      if (!rows.length || rows.at(-1).slice(first, first + count).some(Boolean)) rows.push(Array(4).fill(null));
      rows.at(-1).fill({ variable, order, first, count }, first, first + count);
    }
  });
  return [...locations].sort(([a], [b]) => a - b).flatMap(([location, rows]) => rows.map((row) => [location, row]));
}

function gridCell({ variable, order, count }) {
  const details = [variable.type, ...qualifiersOf(variable), variable.index && `index ${variable.index}`];
  const cell = element("td", { className: "taken", colSpan: count, title: variable.slot },
    labelOf(variable), element("small", {}, details.filter(Boolean).join(" · ")));
  cell.style.setProperty("--hue", 210 + order * 67);
  return cell;
}

function grid(title, variables) {
  if (!variables.length) return "";
  const table = element("table", { className: "grid" }, headings(["Location", "x", "y", "z", "w"]));
  table.rows[0].cells[0].style.width = "6em";
  for (const [location, pieces] of gridRows(variables)) {
    const row = table.appendChild(element("tr", {}, element("th", {}, location)));
    pieces.forEach((piece, component) => {
      if (!piece) row.append(element("td"));
      else if (piece.first === component) row.append(gridCell(piece));
    });
  }
  return titled(title, table);
}

function interfaceOf({ variables }) {
  const located = (mode, patch) => variables.filter((variable) =>
    variable.cells && variable.mode === mode && qualifiersOf(variable).includes("patch") === patch);
  const descriptors = variables.filter((variable) => "binding" in variable || variable.mode === "push_const");
  descriptors.sort((a, b) => (a.set ?? -1) - (b.set ?? -1) || a.binding - b.binding);
  const sections = [
    grid("Inputs", located("shader_in", false)),
    grid("Outputs", located("shader_out", false)),
    grid("Patch inputs", located("shader_in", true)),
    grid("Patch outputs", located("shader_out", true)),
    listing("Built-ins", variables.filter((variable) => variable.builtin), { "Built-in": "builtin", Mode: "mode" }),
    listing("Descriptors and push constants", descriptors, { Set: "set", Binding: "binding", Mode: "mode" }),
  ].filter(Boolean);
  return sections.length ? sections : ["This shader has no inputs, outputs or descriptors."];
}
