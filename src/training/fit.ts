// Sets a model up on a study: trains it, or takes weights that were saved.
import { joinCells } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import * as tf from '../compute/tf.ts';
import type { Learner, Network, Rule } from '../models/contract.ts';
import { countWeights, startWeights } from '../models/parameters.ts';
import { MODELS } from '../models/registry.ts';
import type { Study } from '../models/study.ts';
import { Dealer, loosen } from './batches.ts';
import { Crew } from './crew.ts';
import type { Design, Helpers } from './helper.ts';
import { sizeOf, type Group } from './pieces.ts';
import { largestBatch, pieceSizes } from './sizes.ts';
import { recipeFor } from './recipes.ts';
import { keptEpoch, train, type Checkpoint, type Curves, type Training } from './train.ts';

export interface Fitted {
  /** P(up) for each cell of these days, in order. */
  predict(days: Group[]): Promise<Float64Array>;
  /** A rule has neither. */
  weights?: Float32Array;
  training?: Trained;
}

export interface Trained extends Curves {
  keptEpoch: number;
  /** Of the kept epoch. */
  validationLoss: number;
  /** Over all training steps. */
  stockDaysPerSecond: number;
  threads: number;
}

export interface FitOptions extends Pick<Training, 'onProgress' | 'onCheckpoint'> {
  /** Other threads, which a run on Wasm shares its batches with. */
  helpers?: Helpers;
  resume?: Checkpoint;
  /** Trained in place of the named model. It must have the same network, which other threads build by name. */
  learner?: Learner;
}

export function fitModel(study: Study, design: Design, options: FitOptions): Promise<Fitted> {
  const model = options.learner ?? MODELS[design.model];
  return 'fit' in model ? fitRule(study, model) : fitLearner(study, model, design, options);
}

async function fitRule(study: Study, rule: Rule): Promise<Fitted> {
  const probability = await study.timed('train', () => rule.fit(study));
  return { predict: async (days) => Float64Array.from(joinCells(days), probability) };
}

async function fitLearner(study: Study, model: Learner, design: Design, options: FitOptions): Promise<Fitted> {
  const { split, history } = study;
  const network = model.network(design);
  const helpers = tf.getBackend() === 'wasm' ? (options.helpers ?? []) : [];
  const ready = Promise.all(helpers.map((helper) => helper.begin(design)));

  // A stock with no label still takes part where others attend to it, as it would when predicting.
  const labelled = (day: Group) => day.filter((cell) => history.label(cell) >= 0);
  const days = study
    .samples(split.train, split.validation)
    .filter((day) => labelled(day).length)
    .map((day) => (network.crossStock ? day : labelled(day)));
  const recipe = recipeFor(model, design, { days: days.length, samples: sizeOf(days) });
  const dealer = new Dealer(days, recipe.batch, network.crossStock, largestBatch(network));
  const crew = await assemble(study, model, network, helpers, dealer.largest);
  await ready;

  const validation = grouped(network, study.samples(split.validation, split.test));
  const start = options.resume ?? startWeights(network.parameters, design.seed);
  const end = await study.timed('train', () =>
    train({ ...options, crew, dealer, validation, recipe, seed: design.seed, start }),
  );
  const { best: weights, stepsPerEpoch, losses, validationLosses } = end;
  return {
    predict: predictor(crew, network, weights),
    weights,
    training: {
      stepsPerEpoch,
      losses,
      validationLosses,
      keptEpoch: keptEpoch(end),
      validationLoss: Math.min(...validationLosses),
      stockDaysPerSecond: end.samples / end.seconds,
      threads: 1 + helpers.length,
    },
  };
}

/** The study must hold what the saved run learned. */
export async function restoreModel(study: Study, design: Design, weights?: Float32Array): Promise<Fitted> {
  const model = MODELS[design.model];
  if ('fit' in model) return fitRule(study, model);
  const network = model.network(design);
  if (weights?.length !== countWeights(network.parameters)) {
    throw new InputError("The saved weights do not fit the run's settings, so the run is damaged. Export it again.");
  }
  return { predict: predictor(await assemble(study, model, network, [], 256), network, weights) };
}

async function assemble(
  study: Study,
  model: Learner,
  network: Network,
  helpers: Helpers,
  batch: number,
): Promise<Crew> {
  const { history } = study;
  const sizes = pieceSizes(network, batch, history.stocks); // may refuse, so it comes before the slow part
  return new Crew(network, { history, inputs: await model.inputs(study), length: network.length }, helpers, sizes);
}

function predictor(crew: Crew, network: Network, weights: Float32Array): Fitted['predict'] {
  return async (days) => {
    const flat = tf.tensor(weights);
    const { probabilities } = await crew.evaluate(flat, grouped(network, days)).finally(() => flat.dispose());
    if (!probabilities.some(Number.isNaN)) return probabilities;
    throw new InputError('A prediction turned NaN. Check the prices for unadjusted splits or typing errors.');
  };
}

function grouped(network: Network, days: Group[]): Group[] {
  return network.crossStock ? days.filter((day) => day.length) : loosen(joinCells(days));
}
