/** How long a training step took on each backend, in milliseconds. */
export interface StepTimes {
  wasm: number;
  webgpu: number;
  /** The run that was timed, in words. */
  run: string;
  gpu: string;
  /** Of Wasm. */
  threads: number;
  timedAt: number;
}

/** Keeps them from one visit or command to the next. */
export interface StepTimeStore {
  get(key: string): Promise<StepTimes | undefined>;
  set(key: string, times: StepTimes): Promise<void>;
  /** Waits for other threads' timings to end, so that they do not slow one another. */
  inTurn(work: () => Promise<StepTimes>): Promise<StepTimes>;
}
