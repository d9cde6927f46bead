// What the suites over the whole registry share.
import { Random } from '../../src/common/random.ts';
import { take } from '../../src/compute/kernels.ts';
import * as tf from '../../src/compute/tf.ts';
import { openStudy } from '../../src/experiment/run.ts';
import { parseSettings } from '../../src/experiment/settings.ts';
import { modelOf, MODEL_NAMES } from '../../src/models/catalogue.ts';
import { listParameters, startWeights } from '../../src/models/parameters.ts';
import { LEARNERS } from '../../src/models/registry.ts';
import { Objective } from '../../src/training/objective.ts';
import { countTargets, gather } from '../../src/training/pieces.ts';
import { cutMarket, QUICK, smallMarket } from '../support/markets.js';

export const LEARNED = MODEL_NAMES.filter((model) => !modelOf(model).fit);

/** Every learned model, and ALSTM with its other cell. */
export const DESIGNS = [...LEARNED.map((model) => ({ model })), { model: 'alstm', cell: 'lstm' }];

/** Three stocks, of which SHP6 is halted in the test period. */
export const tinyMarket = () =>
  cutMarket(smallMarket(), { from: '2023-08-15', keep: (symbol) => ['BNK2', 'MOVR', 'SHP6'].includes(symbol) });

export const TINY = { ...QUICK, epochs: 1, dropout: 0.1 };

/**
 * Moves a weight off its start, where some gradients are exactly zero. Two parts would be too faint to check: FEDformer
 * divides its cross core's weights by d², and the pooling of MASTER and MATCC starts almost wholly on the last step.
 */
function move(name, weight, noise) {
  if (name === 'mixers.cross.spectral') return 300 * noise;
  return name === 'pool' ? weight / 4 : weight + 0.09 * noise;
}

/** A model on two days of `tinyMarket`. */
export async function bench(design, { padded = 0, moved = true } = {}) {
  const settings = parseSettings({ ...TINY, ...design });
  const study = openStudy(tinyMarket(), settings);
  const network = LEARNERS[design.model].network(settings);
  const source = {
    history: study.history,
    labels: study.labels,
    inputs: await LEARNERS[design.model].inputs(study),
    length: network.length,
  };
  const days = study.samples(study.split.validation - 2, study.split.validation);
  const [piece, counts] = [gather(source, days, 5, network.batchStatistics ? 0 : padded), countTargets(source, days)];

  const [weights, random] = [startWeights(network.parameters, 1), new Random(2)];
  let end = 0;
  const parts = listParameters(network.parameters).map(([name, { size }]) => {
    const from = end;
    end += size;
    for (let i = from; moved && i < end; i++) weights[i] = move(name, weights[i], random.uniform() - 0.5);
    return { name, from, to: end };
  });

  const objective = new Objective(network);
  const on = (values, work) => take(tf.tidy(() => work(tf.tensor(values.slice()))));
  return {
    weights,
    parts,
    /** In training, with dropout. The loss follows it. */
    gradient: (values = weights) => on(values, (flat) => objective.gradient(flat, [piece], counts, TINY.dropout)),
    /** The logits of the samples that are not padding. */
    logits: async () =>
      (await on(weights, (flat) => objective.evaluate(flat, piece, counts))).slice(0, 2 * counts.labels),
  };
}

export const lengthOf = (values) => Math.sqrt(values.reduce((total, value) => total + value * value, 0));
