// Numbers as text, the same in every locale, and small sums on them.

const MINUS = "\u2212";
const DASH = "\u2013";

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

// The number of items of a rising list that are at most `value`.
function countUpTo(list, value) {
  let low = 0;
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (list[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The two items of a rising list that a value lies between, and its share of the way.
function placeAmong(list, value) {
  const before = clamp(countUpTo(list, value) - 1, 0, list.length - 1);
  const after = Math.min(before + 1, list.length - 1);
  const share = clamp((value - list[before]) / (list[after] - list[before] || 1), 0, 1);
  return { before, after, share };
}

// The least of 1, 2 and 5 times a power of ten that is at least `value`.
function roundStep(value) {
  const power = Number(`1e${Math.floor(Math.log10(value))}`);
  return power * [1, 2, 5, 10].find((factor) => factor * power >= value * (1 - 1e-9));
}

function typeset(text) {
  return text.replace("e+", "e").replaceAll("-", MINUS);
}

function formatNumber(value, digits = 4) {
  if (value === undefined || value === null || Number.isNaN(value)) return DASH;
  if (!Number.isFinite(value)) return value > 0 ? "\u221e" : `${MINUS}\u221e`;
  const size = Math.abs(value);
  if (size < 1e9 && (Number.isInteger(value) || size >= 10 ** digits))
    return typeset(value.toFixed(0).replace(size < 1e4 ? /$^/ : /\B(?=(\d{3})+$)/g, "\u202f"));
  if (size >= 1e-3 && size < 1e9) return typeset(String(Number(value.toPrecision(digits))));
  return typeset(value.toExponential(digits - 1).replace(/\.?0+e/, "e"));
}

// A pure number has the unit "1", which is not shown.
function shownUnit(unit) {
  if (!unit || unit === "1") return "";
  return unit.replaceAll("^2", "\u00b2").replaceAll("^3", "\u00b3");
}
