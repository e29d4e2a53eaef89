
// A shader's text from pass to pass. Each distinct line is kept once, and a step lists their numbers.

const DEEPEST_INDENT = 24;

/** The numbers of a step's lines. A pass that changed nothing has those of the step before. */
function linesOf(shader, step) {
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

/** The same for all the texts that one instruction, block or construct has had. */
const identityOf = (shader, line) => shader.lines[line][2] || -1 - line;

function rowsOf(shader, step) {
  let depth = 0;
  return linesOf(shader, step).map((line, index) => {
    const [text, offset] = shader.lines[line];
    depth -= text.startsWith("}");
    const indent = Math.min(depth, DEEPEST_INDENT);
    depth += text.endsWith("{");
    return { line, identity: identityOf(shader, line), text, offset, indent, gutter: index + 1, key: `${index + 1}` };
  });
}

/** The rows of a step, among those that its pass took away. */
function changedRows(shader, step) {
  const old = rowsOf(shader, step - 1), rows = [];
  const kept = unmoved(linesOf(shader, step - 1), linesOf(shader, step));
  let next = 0;
  const takeRemoved = () => {
    for (; next < old.length && kept.get(old[next].line) !== next; ++next)
      rows.push({ ...old[next], kind: "removed", gutter: `−${old[next].gutter}`, key: `-${old[next].key}` });
  };
  for (const row of rowsOf(shader, step)) {
    takeRemoved();
    const isKept = next < old.length && old[next].line === row.line;
    next += isKept;
    rows.push(isKept ? row : { ...row, kind: "added", gutter: `+${row.gutter}` });
  }
  takeRemoved();
  return rows;
}

/** Which pass removed the thing that a step lacks, or is still to make it. */
function fateOf(shader, identity, step) {
  const has = ({ runs }) => runs.some(([first, count]) => {
    for (let line = first; line < first + count; ++line) if (identityOf(shader, line) === identity) return true;
    return false;
  });
  const last = shader.steps.slice(0, step).findLastIndex(has);
  const cause = last < 0
    ? shader.steps.findIndex(has)
    : shader.steps.findIndex(({ runs }, index) => index > last && runs.length);
  return `${last < 0 ? "Made later, by" : "Removed by"} pass ${cause}, ${shader.steps[cause].name}.`;
}
