import type { TokenAblation } from '../analysis/token-ablation.ts';
import { fixed } from '../common/format.ts';

export function ablationVerdict({ tokens, raw, difference: { value, interval }, days }: TokenAblation): string {
  if (!interval) return `${days} test days are too few to tell at this horizon. Lengthen the test period.`;
  const [low, high] = interval;
  const skilled = [tokens, raw].map((auc) => auc.interval![0] > 0.5);
  const gap = `Their AUC is ${fixed(Math.abs(value), 3)} ${value < 0 ? 'lower' : 'higher'} than that of raw segments`;
  const figures = `${gap}, with a 95% interval for the difference of ${fixed(low, 3)} to ${fixed(high, 3)}.`;
  if (!skilled.includes(true)) return `Neither input beats chance, so tokens add nothing that shows here. ${figures}`;
  if (low > 0) return `Tokens help here. ${figures}`;
  if (high < 0) return `Tokens lose information here. ${figures}`;
  return `Tokens make no clear difference here. ${figures}`;
}
