// node examples/api.js [PRICES.csv]: trains a small CRAFT, backtests it, and lists one stock's neighbours.
import { loadMarket, neighbours, predictions, run, score, simulatedMarket } from 'craft-lab';

const paths = process.argv.slice(2);
const market = paths.length ? await loadMarket(paths) : simulatedMarket();

const period = { testFrom: '2024-02-01', testTo: '2024-03-31', validationMonths: 1 };
const result = await run(market, { ...period, k: 20, d: 16, layers: 1, window: 20, rank: 3, epochs: 2 });

const { acc, alwaysUpAcc } = score(market, result);
console.log(`ACC ${acc.toFixed(4)}, against ${alwaysUpAcc.toFixed(4)} for always saying up`);

// Predictions from anywhere are scored the same way.
const ranked = score(market, predictions(result), { rule: 'rank', costBps: 10 });
console.log(`ASR ${ranked.asr?.toFixed(3)} by the rank rule, at 10 bps`);

const near = await neighbours(market, { symbol: market.symbols[0], date: period.testFrom, top: 3 });
console.log(`Nearest to ${near.symbol}: ${near.neighbours.map(({ symbol }) => symbol).join(', ')}`);
