// An account of shares and cash, which shares no code with the backtest.
const total = (values) => values.reduce((a, b) => a + b, 0);

/** Each day's gain before costs and the amount that pays them, over the account's value at the close before. */
export function ledger(closes, probabilities, { rule, gate, longOnly, delay, bothSides }, horizon = 1) {
  const stocks = [...closes[0].keys()];
  const [lots, last] = [
    Array.from({ length: horizon }, () => stocks.map(() => 0)),
    closes[0].map((close) => close ?? 0),
  ];
  const worthOfAll = (stock) => total(lots.map((lot) => lot[stock])) * last[stock];
  let cash = 1;

  return probabilities.map((_, day) => {
    const shares = lots[day % horizon];
    const worth = (stock) => shares[stock] * last[stock];
    const value = cash + total(stocks.map(worthOfAll));
    const signal = probabilities[delay ? day - 1 : day];
    const open = stocks.filter((stock) => closes[day][stock] !== null);
    const halted = stocks.filter((stock) => !open.includes(stock)).map(worth);
    const wanted = stocks.map(() => 0);
    for (const side of !signal ? [] : longOnly ? [1] : [1, -1]) {
      const tiedUp = total(halted.filter((h) => rule === 'sign' || side * h > 0).map(Math.abs));
      const budget = Math.max(0, value / horizon - tiedUp);
      const signals = open.map((stock) => signal[stock]);
      for (const stock of open) wanted[stock] += side * budget * shareOf(signal[stock], signals, side, rule, gate);
    }

    const orders = open.map((stock) => wanted[stock] - worth(stock));
    open.forEach((stock, place) => {
      shares[stock] += orders[place] / last[stock];
      cash -= orders[place];
    });
    for (const stock of stocks) last[stock] = closes[day + 1][stock] ?? last[stock];
    if (day === probabilities.length - 1) orders.push(...stocks.map((stock) => -worthOfAll(stock)));

    const charged = {
      gate: total(wanted.map(Math.abs)) * (bothSides ? 2 : 1),
      sign: 0,
      rank: total(orders.filter((order) => bothSides || order < 0).map(Math.abs)),
    }[rule];
    return { gain: (cash + total(stocks.map(worthOfAll))) / value - 1, charged: charged / value };
  });
}

function shareOf(own, all, side, rule, gate) {
  if (rule === 'sign') return (own > 0.5 ? 1 : -1) === side ? 1 / all.length : 0;
  const passes = (p) => (side > 0 ? p : 1 - p) > gate + 1e-9;
  // With under ten stocks, a fifth is one place.
  const chosen = rule === 'gate' ? passes : (p) => all.length > 1 && all.every((other) => side * p >= side * other);
  return chosen(own) ? 1 / all.filter(chosen).length : 0;
}
