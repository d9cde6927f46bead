// CRAFT's stages before the network, each cached under its own inputs: changing k keeps the embeddings.
import { fitCodebook } from '../../features/codebook.ts';
import { globalContext } from '../../features/context.ts';
import { embed, type Embeddings } from '../../features/embeddings.ts';
import { segmentCells, segmentsAt, type Points } from '../../features/segments.ts';
import { standardise } from '../../features/standardise.ts';
import { steadyContext } from '../../features/steady-context.ts';
import { tokenise, tokenVectors, type Tokens } from '../../features/tokens.ts';
import { fitWhitening, whiten } from '../../features/whiten.ts';
import type { Inputs } from '../contract.ts';
import { withFeatures } from '../features.ts';
import type { Study } from '../study.ts';
import type { CraftSettings } from './craft.model.ts';

/** The fast recipe fits its codebook on at most this many segments, which overlap so much that more add little. */
const FAST_SEGMENTS = 300_000;

/** The parts that an ablation leaves out. */
export interface Variant {
  tokens: boolean;
  context: boolean;
  stockAttention: boolean;
}

export async function tokensOf(study: Study<CraftSettings>): Promise<Tokens> {
  const { history, settings, split } = study;
  const { k, w } = settings;
  const most = settings.recipe === 'fast' ? FAST_SEGMENTS : Infinity;
  const fit = () =>
    fitCodebook(segmentsAt(history, segmentCells(history, w, split.first, split.validation), w), k, most);
  const centroids = await study.learn('centroids', () =>
    study.stage('codebook', [k, w, most, split.first, split.validation], fit),
  );
  const tokens = await study.stage('tokens', [centroids, w, split.first, split.validation], () =>
    tokenise(history, centroids, w, split),
  );
  study.meanSquaredDistance = tokens.meanSquaredDistance;
  return tokens;
}

export function embeddingsOf(study: Study<CraftSettings>): Promise<Embeddings> {
  const { window: span, rank } = study.settings;
  return study.stage('embeddings', [span, rank], () =>
    embed(study.history, study.settings, 0, study.history.days, study.helpers),
  );
}

/** `inputs` are those that z was made from. */
async function contextOf(study: Study<CraftSettings>, z: Points, inputs: unknown[]): Promise<Float32Array> {
  const { context, window: span, rank, tau } = study.settings;
  if (context === 'steady') return study.stage('context', [...inputs, context], () => steadyContext(study.history, z));
  const embeddings = await embeddingsOf(study);
  return study.stage('context', [...inputs, span, rank, tau], () => globalContext(embeddings, z, tau, study.helpers));
}

/** The rows [z ‖ g], each value less 1. */
export async function rowsOf(study: Study<CraftSettings>, variant: Variant): Promise<Points> {
  const { history, settings } = study;
  const width = settings.w - 1;
  const everyCell = () => new Int32Array(history.days * history.stocks).map((_, cell) => cell);
  const z = variant.tokens
    ? { values: tokenVectors(await tokensOf(study), settings.w), width }
    : segmentsAt(history, everyCell(), settings.w);
  if (!variant.context) return z;

  const g = await contextOf(study, z, [variant.tokens && study.learned.centroids, settings.w]);
  const values = new Float32Array(2 * g.length);
  for (let from = 0; from < g.length; from += width) {
    for (let c = 0; c < width; c++) {
      values[2 * from + c] = z.values[from + c];
      values[2 * from + width + c] = g[from + c];
    }
  }
  return { values, width: 2 * width };
}

export async function craftInputs(study: Study<CraftSettings>, variant: Variant): Promise<Inputs> {
  const perStock = await rowsOf(study, variant);
  if (study.learned.moments) {
    standardise(perStock, study.learned.moments as Float64Array); // a stored run of the first fast recipe
  } else if (study.settings.recipe === 'fast') {
    await whiten(perStock, await study.learn('whitening', () => fitWhitening(perStock, study.trainingCells())));
  } else {
    for (let i = 0; i < perStock.values.length; i++) perStock.values[i] += 1;
  }
  const tokens = variant.tokens ? (await tokensOf(study)).ids : undefined;
  return { perStock: await withFeatures(study, perStock), tokens };
}
