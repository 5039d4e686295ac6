// Checks answers against exported cases with no Python: node compare.js CASES ANSWERS
const read = (path) => require("fs").readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
const flat = (value) => [value].flat(Infinity).map((entry) => Number(entry ?? NaN));
const [cases, answers] = process.argv.slice(2).map(read);

function close(got, { value, tolerance }) {
  const [a, b, most] = [got, value, tolerance].map(flat);
  return a.length === b.length && a.every((v, i) => v === b[i] || Math.abs(v - b[i]) <= most[i]);
}

function passes({ id, expected }) {
  const { outputs = {}, no_answer } = answers.find((answer) => answer.id === id) ?? {};
  const names = Object.keys(outputs);
  if (!expected) return Boolean(no_answer);
  return names.length > 0 && names.every((name) => close(outputs[name], expected[name]));
}

// A case with several right answers needs `statref judge`.
const unique = cases.filter((c) => Object.values(c.expected ?? {}).every((out) => out.unique));
const passed = unique.filter(passes).length;
console.log(`${passed} of ${unique.length} passed; ${cases.length - unique.length} not compared`);
process.exitCode = passed > 0 && passed === unique.length ? 0 : 1;
