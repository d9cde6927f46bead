// Times whole training steps, through the same code as a run, on seeded noise.
import { range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { selectBackend, type BackendChoice } from '../compute/backend.ts';
import { History } from '../market/history.ts';
import { startWeights } from '../models/parameters.ts';
import { LEARNERS } from '../models/registry.ts';
import { labelsOf, UP } from '../targets/target.ts';
import type { Helpers } from '../training/executors/helper.ts';
import { startExecutor } from '../training/executors/index.ts';
import { optimiserFor } from '../training/optimisers/index.ts';
import { recipeFor } from '../training/recipes.ts';
import { craftCost } from '../models/craft/craft.model.ts';
import { parseSettings, type Settings } from '../experiment/settings.ts';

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

/** A whole step of CRAFT on the current backend, from gathering windows to the update. The paper's recipe by default. */
export async function prepareStep({ stocks, days, settings: asked }: StepShape, helpers: Helpers = []) {
  const settings = parseSettings({ recipe: 'paper', ...asked, model: 'craft' });
  const model = LEARNERS.craft;
  const [network, recipe] = [model.network(settings), recipeFor(model, settings, { days, samples: days * stocks })];
  const data = noise(stocks, days + settings.length + 1, settings);
  const batch = range(0, days).map((day) => data.history.active(day + settings.length, 0));
  const plan = { spec: settings, network, stocks, batch: days * stocks, helpers };
  const executor = await startExecutor(plan, async () => data);
  const weights = startWeights(network.parameters, 0);
  const zeros = new Float32Array(weights.length);
  const optimiser = optimiserFor(network.parameters, recipe, { weights, first: zeros, second: zeros, steps: 0 });
  let steps = 0;
  return {
    settings,
    threads: executor.threads,
    step: () => executor.step(optimiser, { ...recipe, batch, seed: steps++ }),
    /** Waits for the device. */
    finish: () => executor.takeLosses(),
    dispose: () => [optimiser, executor].forEach((each) => each.dispose()),
  };
}

/** The median rate of three rounds that last about `seconds` in all, after one to warm up. */
export async function measureStep(
  shape: StepShape,
  backend: BackendChoice,
  seconds: number,
  helpers?: Helpers,
): Promise<StepSpeed> {
  const { device } = await selectBackend(backend);
  const { settings, threads, step, finish, dispose } = await prepareStep(shape, helpers);
  try {
    const stockDaysPerSecond = shape.stocks * shape.days * (await stepsPerSecond(step, seconds, finish));
    return {
      device,
      threads,
      stockDaysPerSecond,
      gflops: (stockDaysPerSecond * craftCost(settings, shape.stocks)) / 1e9,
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
  const history = new History({ name: 'noise', simulated: true, dates, symbols, closes });
  return { history, labels: labelsOf(UP, history), inputs, length };
}
