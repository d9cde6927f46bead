// The `features` setting as a network reads it.
import { applyRobustScale, fitRobustScale } from '../features/robust-scale.ts';
import type { Points } from '../features/segments.ts';
import { formulaColumns } from '../formulas/columns.ts';
import type { FeatureSettings } from './settings.ts';
import type { Study } from './study.ts';

/** A model's own columns, [T, N, width], followed by one for each feature: scaled on the training days, 0 if missing. */
export async function withFeatures(study: Study<FeatureSettings>, own: Points): Promise<Points> {
  const { features } = study.settings;
  if (!features) return own;
  const extra = await study.timed('features', () => formulaColumns(study.history, features));
  applyRobustScale(extra, await study.learn('features scale', () => fitRobustScale(extra, study.trainingCells())));
  const width = own.width + extra.width;
  const values = new Float32Array((own.values.length / own.width) * width);
  for (let row = 0, at = 0; at < values.length; row++) {
    for (let c = 0; c < own.width; c++) values[at++] = own.values[row * own.width + c];
    for (let c = 0; c < extra.width; c++) values[at++] = extra.values[row * extra.width + c];
  }
  return { values, width };
}
