import { expect, test } from 'vitest';
import { selectBackend } from '../../src/compute/backend.ts';
import { runExperiment } from '../../src/experiment/run.ts';
import { predictionsOf } from '../support/markets.js';
import { expectClose, expectWithin } from '../support/numbers.js';
import { bench, DESIGNS, TINY, tinyMarket } from './registry.js';

test.each(DESIGNS)('the backends agree on the logits and the gradient of %j', async (design) => {
  await selectBackend('wasm');
  // On a GPU a piece may be padded, which must change nothing.
  const [plain, padded] = [await bench(design), await bench(design, { padded: 7 })];
  const [logits, gradient] = [await plain.logits(), await padded.gradient()];
  await selectBackend('webgpu');
  expectWithin(await padded.logits(), logits, 1e-4, 'logits');
  expectClose(await padded.gradient(), gradient, 1e-4, 'gradient');
});

test('the backends agree on a whole run that keeps running statistics', async () => {
  const run = (backend) => runExperiment(tinyMarket(), { ...TINY, model: 'patchtst', recipe: 'paper' }, { backend });
  const [wasm, webgpu] = [await run('wasm'), await run('webgpu')];
  expect(webgpu.backend.name).toBe('webgpu');
  expectWithin(Object.values(predictionsOf(webgpu)), Object.values(predictionsOf(wasm)), 1e-3);
});
