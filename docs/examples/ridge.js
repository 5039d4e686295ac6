// Ridge regression with a free intercept, as a program that `statref` can judge.
const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (u, v) => sum(u.map((entry, i) => entry * v[i]));
const mean = (values) => sum(values) / values.length;
const centred = (values) => values.map((entry) => entry - mean(values));

// Gauss-Jordan elimination on the rows [A | b]. A positive definite A needs no pivoting.
function solve(rows) {
  for (let k = 0; k < rows.length; k++) {
    const pivot = rows[k].map((entry) => entry / rows[k][k]);
    rows = rows.map((row, i) => (i === k ? pivot : row.map((v, j) => v - row[k] * pivot[j])));
  }
  return rows.map((row) => row.at(-1));
}

function ridge({ X, y, penalty }) {
  const columns = X[0].map((_, j) => X.map((row) => row[j]));
  const C = columns.map(centred);
  const gram = C.map((u, j) => C.map((v, k) => dot(u, v) + (j === k ? penalty : 0)));
  const coef = solve(gram.map((row, j) => [...row, dot(C[j], centred(y))]));
  return { coef, intercept: mean(y) - dot(columns.map(mean), coef) };
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, inputs } = JSON.parse(line);
  console.log(JSON.stringify({ id, outputs: ridge(inputs) }));
});
