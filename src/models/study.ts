import { joinCells } from '../common/arrays.ts';
import * as tf from '../compute/tf.ts';
import type { Mixer } from '../features/context.ts';
import type { Embedder } from '../features/embeddings.ts';
import { History } from '../market/history.ts';
import type { Market } from '../market/market.ts';
import type { Split } from '../market/split.ts';
import { labelsOf, predictionDays, targetOf, type Target, type TargetChoice } from '../targets/target.ts';
import { warmUpDays, type WarmUpSettings } from './settings.ts';

/** Everything that a run fitted on its training days, but for a network's weights. */
export type Learned = Record<string, Float32Array | Float64Array>;

/** What a simple model made of each of its inputs. */
export interface Explanation {
  kind: 'coefficients' | 'importances';
  features: { name: string; value: number }[];
}

/** What is kept of a market from one study to the next: each stage's latest result, under its inputs. */
const caches = new WeakMap<Market, { history: History; stages: Map<string, { key: string; result: unknown }> }>();

/** One model's view of a market under one split. `Own` is the values of the settings that the model declares. */
export class Study<Own = unknown> {
  readonly history: History;
  readonly target: Target;
  /** Sentences for the result, such as which data the model lacked. */
  readonly notes: string[] = [];
  /** Of each stage that had to be computed. */
  readonly seconds: Record<string, number> = {};
  /** Set by a model that has a codebook. */
  meanSquaredDistance: number | null = null;
  explanation?: Explanation;
  /** Hears of each stage as it begins. */
  onStage?: (name: string) => void;
  /** Other threads, which stages may share their work with. */
  helpers: (Embedder & Mixer)[] = [];
  private knownLabels?: Int8Array;

  constructor(
    readonly market: Market,
    readonly settings: Own & WarmUpSettings & Partial<TargetChoice>,
    readonly split: Split,
    /** Give a saved run's, and nothing is fitted again. */
    readonly learned: Learned = {},
  ) {
    if (!caches.has(market)) caches.set(market, { history: new History(market), stages: new Map() });
    this.history = caches.get(market)!.history;
    this.target = targetOf(settings);
  }

  /** The label of each cell, [T, N]. Only those of `samples` may be learned from. */
  get labels(): Int8Array {
    return (this.knownLabels ??= labelsOf(this.target, this.history, warmUpDays(this.settings)));
  }

  /** The active cells, day by day, of the predictions whose whole outcomes lie in the days `from` up to `to`. */
  samples(from: number, to: number): Int32Array[] {
    return predictionDays(this.target, from, to).map((day) => this.history.active(day, warmUpDays(this.settings)));
  }

  /** The same, with the predictions whose outcomes begin in those days and end after them. */
  predicted(from: number, to: number): Int32Array[] {
    return this.samples(from, to + this.target.horizon - 1);
  }

  /** The cells that training samples are made in. */
  trainingCells(): Int32Array {
    return joinCells(this.samples(this.split.train, this.split.validation));
  }

  /** Whatever is fitted goes through here, so that a run can save it. `fit` may read only the days from `split.first` up to `split.validation`. */
  async learn<Values extends Learned[string]>(name: string, fit: () => Values | Promise<Values>): Promise<Values> {
    return (this.learned[name] ??= await fit()) as Values;
  }

  /** Reuses the market's last result of this name if its `inputs` were the same. Results must not be changed. */
  async stage<Result>(name: string, inputs: unknown[], compute: () => Result | Promise<Result>): Promise<Result> {
    const { stages } = caches.get(this.market)!;
    const key = JSON.stringify([tf.getBackend(), ...inputs]);
    if (stages.get(name)?.key !== key) {
      stages.delete(name);
      stages.set(name, { key, result: await this.timed(name, compute) });
    }
    return stages.get(name)!.result as Result;
  }

  async timed<Result>(name: string, compute: () => Result | Promise<Result>): Promise<Result> {
    this.onStage?.(name);
    const start = performance.now();
    const result = await compute();
    this.seconds[name] = (this.seconds[name] ?? 0) + (performance.now() - start) / 1000;
    return result;
  }
}
