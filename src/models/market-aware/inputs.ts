// What MASTER and MATCC read: Alpha158 for each stock and 63 features of the market, scaled on the training days.
import { marketFeatures } from '../../features/market-features.ts';
import { applyRobustScale, fitRobustScale } from '../../features/robust-scale.ts';
import type { Points } from '../../features/segments.ts';
import { alpha158 } from '../../formulas/alpha158.ts';
import type { Market } from '../../market/market.ts';
import { predictionDays } from '../../targets/target.ts';
import type { Inputs } from '../contract.ts';
import type { Study } from '../study.ts';

export async function alphaInputs(study: Study): Promise<Inputs> {
  const { market, history, split } = study;
  const lacking = [...lackingBars(market), ...lackingIndex(market)];
  study.notes.push(...lacking.filter((note) => !study.notes.includes(note)));
  const trainingDays = () => Int32Array.from(predictionDays(study.target, split.train, split.validation));
  return {
    perStock: await scaled(study, 'Alpha158', () => [alpha158(history), study.trainingCells()]),
    perDay: await scaled(study, 'market features', () => [marketFeatures(market), trainingDays()]),
  };
}

/** The features are scaled in place, so that one copy is held, and are therefore cached along with their scale. */
async function scaled(study: Study, name: string, compute: () => [Points, trainingRows: Int32Array]): Promise<Points> {
  const { split, learned } = study;
  const key = `${name} scale`;
  const { points, scale } = await study.stage(name, [split.train, split.validation, learned[key]], async () => {
    const [points, rows] = compute();
    const scale = await study.learn(key, () => fitRobustScale(points, rows));
    applyRobustScale(points, scale);
    return { points, scale };
  });
  await study.learn(key, () => scale);
  return points;
}

/** What Alpha158 must do without. */
export function lackingBars({ bars = {} }: Market): string[] {
  const prices = (['open', 'high', 'low'] as const).filter((field) => !bars[field]).map((field) => `${field}s`);
  return [
    prices.length > 0 && `The data has no ${prices.join(' or ')}, so Alpha158 takes the close in their place.`,
    !bars.vwap && 'The data has no VWAP, so Alpha158 takes (high + low + close)/3.',
    !bars.volume && 'The data has no volumes, so every feature that uses them is 0.',
  ].filter((note) => typeof note === 'string');
}

function lackingIndex({ bars, index }: Market): string[] {
  if (!index) return ['The data has no index, so the market features come from an equal-weight proxy of its stocks.'];
  if (index.traded) return [];
  return bars?.volume
    ? ["The index has no traded value or volume, so the sum of the stocks' close × volume stands in."]
    : ['The index has no traded value or volume, so the market features that use it are 0.'];
}
