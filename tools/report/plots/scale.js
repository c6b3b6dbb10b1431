// An axis: from values to pixels, and its ticks.

const LARGEST_SHOWN = 1e300; // so that differences stay finite

function extend(range, value) {
  if (value < range[0]) range[0] = value;
  if (value > range[1]) range[1] = value;
}

class Scale {
  // `padding` is the share of the range that is added at each end.
  constructor(range, isLog, padding) {
    this.isLog = isLog;
    let [low, high] = range[0] <= range[1] ? range.map((value) => this.#warp(value)) : [0, 1];
    const size = Math.max(Math.abs(low), Math.abs(high), isLog ? 1 : 0);
    const isFlat = high - low <= Math.max(1e-12 * size, 1 / LARGEST_SHOWN);
    const flatMargin = isLog || size < 1 / LARGEST_SHOWN ? 1 : size / 10;
    const margin = isFlat ? flatMargin : padding * (high - low);
    this.low = low - margin;
    this.high = high + margin;
  }

  #warp(value) {
    return clamp(
      this.isLog ? Math.log10(Math.max(value, 0)) : value,
      -LARGEST_SHOWN,
      LARGEST_SHOWN,
    );
  }

  // From 0 at the low end to 1 at the high end.
  share(value) {
    return (this.#warp(value) - this.low) / (this.high - this.low);
  }

  valueAt(share) {
    const warped = this.low + share * (this.high - this.low);
    return this.isLog ? 10 ** warped : warped;
  }

  // About `count` round values, with their labels.
  ticks(count) {
    if (!this.isLog) return evenTicks(this.low, this.high, count);
    const decades = this.high - this.low;
    if (decades < 0.7) return evenTicks(10 ** this.low, 10 ** this.high, count);
    const step = Math.max(1, Math.ceil(decades / count));
    const factors = decades * 3 <= count + 2 ? [1, 2, 5] : decades < 2 ? [1, 3] : [1];
    const ticks = [];
    for (let power = Math.floor(this.low / step) * step; power <= this.high; power += step)
      for (const factor of factors) {
        const value = Number(`${factor}e${power}`);
        const isPlain = this.low > -4 && this.high < 5;
        const label = isPlain ? formatNumber(value) : typeset(`${factor}e${power}`);
        if (this.share(value) >= 0 && this.share(value) <= 1) ticks.push({ value, label });
      }
    return ticks;
  }
}

function evenTicks(low, high, count) {
  let step = roundStep((high - low) / count);
  if (Math.floor(high / step) - Math.ceil(low / step) < 1) step = roundStep(step / 2.5);
  const size = Math.max(Math.abs(low), Math.abs(high));
  const decimals = -Math.floor(Math.log10(step) + 1e-9);
  const digits = clamp(Math.floor(Math.log10(size)) + decimals + 1, 1, 15);
  const ticks = [];
  for (let k = Math.ceil(low / step - 1e-4); k <= high / step + 1e-4; k++) {
    const value = k * step + 0; // never -0
    const isPlain = size >= 1e-3 && size < 1e6;
    const short = value ? value.toExponential(digits - 1).replace(/\.?0+e/, "e") : "0";
    ticks.push({ value, label: typeset(isPlain ? value.toFixed(Math.max(decimals, 0)) : short) });
  }
  return ticks;
}
