// Rows of [work, ours, the other, their figure, ratio].

const rate = ({ stockDaysPerSecond }) => `${Math.round(stockDaysPerSecond).toLocaleString('en-US')}/s`;
const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
const seconds = (value) => `${value.toPrecision(3)} s`;
export const byRate = (work, ours, name, other) => [
  work,
  rate(ours),
  name,
  rate(other),
  times(ours.stockDaysPerSecond / other.stockDaysPerSecond),
];
export const byTime = (work, ours, name, other) => [work, seconds(ours), name, seconds(other), times(other / ours)];
