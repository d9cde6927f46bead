import * as tf from '../../compute/tf.ts';
import type { ModelSpec } from '../../models/catalogue.ts';
import type { Network } from '../../models/contract.ts';
import type { SampleData } from '../pieces.ts';
import { checkWidth, type Executor } from './executor.ts';
import { GpuExecutor } from './gpu.ts';
import type { Helpers } from './helper.ts';
import { WasmExecutor } from './wasm.ts';

export interface ExecutorPlan {
  spec: ModelSpec;
  network: Network;
  stocks: number;
  /** The samples in the largest batch. */
  batch: number;
  helpers?: Helpers;
}

/** An executor for the current backend. The data is slow to make, so it comes after the checks, while helpers start. */
export async function startExecutor(plan: ExecutorPlan, makeData: () => Promise<SampleData>): Promise<Executor> {
  const { spec, network, stocks, batch, helpers = [] } = plan;
  checkWidth(network, stocks);
  if (tf.getBackend() !== 'wasm') return new GpuExecutor(network, await makeData(), batch);
  const [, data] = await Promise.all([Promise.all(helpers.map((helper) => helper.begin(spec))), makeData()]);
  return new WasmExecutor(network, data, { batch, recipe: spec.recipe }, helpers);
}
