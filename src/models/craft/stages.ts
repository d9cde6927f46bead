// CRAFT's stages before the network, each cached under its own inputs: changing k keeps the embeddings.
import { fitCodebook } from '../../features/codebook.ts';
import { globalContext } from '../../features/context.ts';
import { embed, type Embeddings } from '../../features/embeddings.ts';
import { allSegments, segmentCells, segmentsAt, type Points } from '../../features/segments.ts';
import { standardise } from '../../features/standardise.ts';
import { steadyContext } from '../../features/steady-context.ts';
import { tokenise, tokenVectors, type Tokens } from '../../features/tokens.ts';
import { fitWhitening, whiten } from '../../features/whiten.ts';
import type { Inputs } from '../contract.ts';
import { withFeatures } from '../features.ts';
import type { TokenSettings, TrainingSettings } from '../settings.ts';
import type { Study } from '../study.ts';
import type { CraftSettings } from './craft.model.ts';

/** The fast recipe fits its codebook on at most this many segments, which overlap so much that more add little. */
const FAST_SEGMENTS = 300_000;

/** The parts that an ablation leaves out. */
export interface Variant {
  /** It has a codebook, and learns to predict the next token. */
  tokens: boolean;
  /** It reads tokens in place of raw segments. */
  tokenInputs: boolean;
  context: boolean;
  stockAttention: boolean;
}

/** A model with no recipe has the fast one's codebook. */
export async function tokensOf(study: Study<TokenSettings & Partial<TrainingSettings>>): Promise<Tokens> {
  const { history, settings, split } = study;
  const { k, w, segments } = settings;
  const most = settings.recipe === 'paper' ? Infinity : FAST_SEGMENTS;
  const fit = () =>
    fitCodebook(segmentsAt(history, segmentCells(history, w, split.first, split.validation), w, segments), k, most);
  const centroids = await study.learn('centroids', () =>
    study.stage('codebook', [k, w, segments, most, split.first, split.validation], fit),
  );
  const tokens = await study.stage('tokens', [centroids, w, segments, split.first, split.validation], () =>
    tokenise(history, centroids, w, split, segments),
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

/** The rows [z ‖ g]. Price ratios are less 1. */
export async function rowsOf(study: Study<CraftSettings>, variant: Variant): Promise<Points> {
  const { history, settings } = study;
  const width = settings.w - 1;
  const z = variant.tokenInputs
    ? { values: tokenVectors(await tokensOf(study), settings.w), width }
    : allSegments(history, settings.w, settings.segments);
  if (!variant.context) return z;

  const g = await contextOf(study, z, [variant.tokenInputs && study.learned.centroids, settings.w, settings.segments]);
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
  } else if (study.settings.segments === 'ratio') {
    for (let i = 0; i < perStock.values.length; i++) perStock.values[i] += 1;
  }
  const tokens = variant.tokens ? (await tokensOf(study)).ids : undefined;
  return { perStock: await withFeatures(study, perStock), tokens };
}
