// Times whole training steps, through the same code as a run, on seeded noise.
import { range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { Adam } from '../compute/adam.ts';
import { selectBackend, type BackendChoice } from '../compute/backend.ts';
import { kernels } from '../compute/kernels.ts';
import { History } from '../market/history.ts';
import type { Learner } from '../models/contract.ts';
import { startWeights } from '../models/parameters.ts';
import { MODELS } from '../models/registry.ts';
import { Crew } from '../training/crew.ts';
import type { Helpers } from '../training/helper.ts';
import { pieceSizes } from '../training/sizes.ts';
import { flopsPerSample } from './estimate.ts';
import { parseSettings, type Settings } from './settings.ts';

export interface StepShape {
  stocks: number;
  days: number;
  settings?: Partial<Settings>;
}

export interface StepSpeed {
  device: string;
  threads: number;
  stockDaysPerSecond: number;
  /** Counting the products of the plain dense formulas, whatever shortcuts were taken. */
  gflops: number;
}

/** A step of CRAFT under the paper's recipe: gathering windows, forward with dropout, backward, clipping and Adam. */
export async function prepareStep(
  { stocks, days, settings: asked }: StepShape,
  backendChoice: BackendChoice,
  helpers: Helpers = [],
) {
  const settings = parseSettings({ ...asked, model: 'craft', recipe: 'paper' });
  const backend = await selectBackend(backendChoice);
  const team = backend.name === 'wasm' ? helpers : [];
  await Promise.all(team.map((helper) => helper.begin(settings)));

  const model = MODELS.craft as Learner;
  const [network, recipe] = [model.network(settings), model.paperRecipe(settings)];
  const source = noise(stocks, days + settings.length + 1, settings);
  const batch = range(0, days).map((day) => source.history.active(day + settings.length, 0));
  const crew = new Crew(network, source, team, pieceSizes(network, days * stocks, stocks));
  const adam = new Adam({ weights: startWeights(network.parameters, 0) }, recipe);
  let steps = 0;
  return {
    settings,
    device: backend.device,
    threads: 1 + team.length,
    async step() {
      const gradient = await crew.gradient(adam.weights, batch, steps++, recipe.dropout);
      adam.step(gradient, recipe.learningRate);
      gradient.dispose();
      await kernels().pace();
    },
    /** Waits for the device. */
    finish: () => kernels().read(adam.weights),
    dispose: () => adam.dispose(),
  };
}

/** The median rate of three rounds that last about `seconds` in all, after one to warm up. */
export async function measureStep(
  shape: StepShape,
  backend: BackendChoice,
  seconds: number,
  helpers?: Helpers,
): Promise<StepSpeed> {
  const { settings, device, threads, step, finish, dispose } = await prepareStep(shape, backend, helpers);
  try {
    const stockDaysPerSecond = shape.stocks * shape.days * (await stepsPerSecond(step, seconds, finish));
    return {
      device,
      threads,
      stockDaysPerSecond,
      gflops: (stockDaysPerSecond * flopsPerSample(settings, shape.stocks)) / 1e9,
    };
  } finally {
    dispose();
  }
}

export async function stepsPerSecond(step: () => unknown, seconds: number, finish?: () => unknown): Promise<number> {
  const rates = [];
  while (rates.length < 4) {
    const start = performance.now();
    let steps = 0;
    for (; steps === 0 || performance.now() - start < (1000 * seconds) / 3; steps++) await step();
    await finish?.();
    rates.push((1000 * steps) / (performance.now() - start));
  }
  return rates.slice(1).sort((a, b) => a - b)[1];
}

function noise(stocks: number, days: number, { w, k, length }: Settings) {
  const random = new Random(0);
  const [cells, width] = [days * stocks, 2 * (w - 1)];
  const [dates, symbols] = [days, stocks].map((count) => range(0, count).map(String));
  const closes = new Float64Array(cells).map(() => 1 + random.uniform());
  const perStock = { values: new Float32Array(cells * width).map(() => random.normal()), width };
  const inputs = { perStock, tokens: new Int32Array(cells).map(() => random.below(k)) };
  return { history: new History({ name: 'noise', simulated: true, dates, symbols, closes }), inputs, length };
}
