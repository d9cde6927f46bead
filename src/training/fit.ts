// Sets a model up on a study: trains it, or takes weights that were saved.
import { joinCells } from '../common/arrays.ts';
import { InputError } from '../common/errors.ts';
import * as tf from '../compute/tf.ts';
import { modelOf, type ModelSpec } from '../models/catalogue.ts';
import type { Learner, Network } from '../models/contract.ts';
import { countWeights, startWeights, weightsByName } from '../models/parameters.ts';
import { LEARNERS } from '../models/registry.ts';
import type { Study } from '../models/study.ts';
import type { Executor } from './executors/executor.ts';
import type { Helpers } from './executors/helper.ts';
import { startExecutor } from './executors/index.ts';
import { noSkillLosses } from './no-skill.ts';
import { sizeOf, type Group, type SampleData } from './pieces.ts';
import { recipeFor } from './recipes.ts';
import { inGroups, samplerFor } from './samplers.ts';
import { keptEpoch, train, type Checkpoint, type LossRecord, type Training } from './train.ts';

/** The samples that a restored network predicts at once. */
const PREDICTED_AT_ONCE = 256;

export interface Fitted {
  /** P(up) for each cell of these days, in order. */
  predict(days: Group[]): Promise<Float64Array>;
  /** What `predict` gives for the validation days, if training has already worked it out. */
  validation?: Float64Array;
  /** Only a network has these two. */
  weights?: Float32Array;
  training?: Trained;
}

export interface Trained extends LossRecord {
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

export async function fitModel(study: Study<ModelSpec>, options: FitOptions): Promise<Fitted> {
  const { split, labels, settings } = study;
  if (modelOf(settings.model).fit) return fitWithoutTraining(study);
  if (tf.getBackend() === 'wasm') study.helpers = options.helpers ?? [];
  const learner = options.learner ?? LEARNERS[settings.model];
  const network = learner.network(settings);

  // A stock with no label still takes part where others attend to it, as it would when predicting.
  const labelled = (day: Group) => day.filter((cell) => labels[cell] >= 0);
  const days = study
    .samples(split.train, split.validation)
    .filter((day) => labelled(day).length)
    .map((day) => (network.crossStock ? day : labelled(day)));
  const recipe = recipeFor(learner, settings, { days: days.length, samples: sizeOf(days) });
  const sampler = samplerFor(network, recipe, days, study.history.stocks);
  const { executor, data } = await executorFor(study, learner, network, sampler.largest, options.helpers);
  const levels = { movementWeight: network.movementWeight ?? 1, noSkill: noSkillLosses(data, joinCells(days)) };

  const validation = grouped(network, study.samples(split.validation, split.test));
  const start = options.resume ?? (await startFor(study, learner, network));
  study.seconds.train = options.resume?.seconds ?? 0;
  let ofValidation: Float64Array | undefined;
  const onBest = (probabilities: Float64Array) => (ofValidation = probabilities);
  const end = await study
    .timed('train', () =>
      train({
        ...options,
        executor,
        sampler,
        validation,
        parameters: network.parameters,
        recipe,
        seed: settings.seed,
        start,
        onBest,
        onProgress: (progress) => options.onProgress?.({ ...progress, ...levels }),
      }),
    )
    .finally(() => executor.dispose());
  const { best: weights, stepsPerEpoch, losses, validationLosses, movement } = end;
  return {
    predict: predictor(executor, network, weights),
    validation: ofValidation,
    weights,
    training: {
      stepsPerEpoch,
      losses,
      validationLosses,
      movement,
      ...levels,
      keptEpoch: keptEpoch(end),
      validationLoss: Math.min(...validationLosses),
      stockDaysPerSecond: end.samples / end.seconds,
      threads: executor.threads,
    },
  };
}

/** The study must hold what the saved run learned. */
export async function restoreModel(study: Study<ModelSpec>, weights?: Float32Array): Promise<Fitted> {
  const { settings } = study;
  if (modelOf(settings.model).fit) return fitWithoutTraining(study);
  const learner = LEARNERS[settings.model];
  const network = learner.network(settings);
  if (weights?.length !== countWeights(network.parameters)) {
    throw new InputError("The saved weights do not fit the run's settings, so the run is damaged. Export it again.");
  }
  const { executor } = await executorFor(study, learner, network, PREDICTED_AT_ONCE);
  return { predict: predictor(executor, network, weights) };
}

async function fitWithoutTraining(study: Study<ModelSpec>): Promise<Fitted> {
  const probability = await study.timed('train', () => modelOf(study.settings.model).fit!(study));
  return { predict: async (days) => Float64Array.from(joinCells(days), probability) };
}

async function startFor(study: Study<ModelSpec>, learner: Learner, { parameters }: Network): Promise<Float32Array> {
  const weights = startWeights(parameters, study.settings.seed);
  if (study.settings.recipe === 'fast') await learner.fastStart?.(weightsByName(parameters, weights), study);
  return weights;
}

async function executorFor(
  study: Study<ModelSpec>,
  learner: Learner,
  network: Network,
  batch: number,
  helpers?: Helpers,
) {
  const { history, labels, settings: spec } = study;
  let data!: SampleData;
  const makeData = async () =>
    (data = { history, labels, inputs: await learner.inputs(study), length: network.length });
  const executor = await startExecutor({ spec, network, stocks: history.stocks, batch, helpers }, makeData);
  return { executor, data };
}

function predictor(executor: Executor, network: Network, weights: Float32Array): Fitted['predict'] {
  return async (days) => {
    const flat = tf.tensor(weights);
    const { probabilities } = await executor.evaluate(flat, grouped(network, days), false).finally(() => {
      flat.dispose();
      executor.dispose();
    });
    if (!probabilities.some(Number.isNaN)) return probabilities;
    throw new InputError('A prediction turned NaN. Check the prices for unadjusted splits or typing errors.');
  };
}

function grouped(network: Network, days: Group[]): Group[] {
  return network.crossStock ? days.filter((day) => day.length) : inGroups(joinCells(days));
}
