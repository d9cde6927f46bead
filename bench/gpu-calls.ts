/** What is counted, and the methods that do it. WebGPU's classes exist in Node only once Dawn has loaded. */
const counted = () =>
  ({
    dispatches: [GPUComputePassEncoder, 'dispatchWorkgroups'],
    bindGroups: [GPUDevice, 'createBindGroup'],
    buffers: [GPUDevice, 'createBuffer'],
    pipelines: [GPUDevice, 'createComputePipeline'],
    copies: [GPUCommandEncoder, 'copyBufferToBuffer'],
    writes: [GPUQueue, 'writeBuffer'],
    submits: [GPUCommandEncoder, 'finish'],
    readBacks: [GPUBuffer, 'mapAsync'],
  }) as const;

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Passes a method's arguments through `change`, until the function that this returns is called. */
function intercept(owner: { prototype: object }, name: string, change: (args: unknown[]) => unknown[]): () => void {
  const methods = owner.prototype as Record<string, Method>;
  const original = methods[name];
  methods[name] = function (...args) {
    return original.apply(this, change(args));
  };
  return () => (methods[name] = original);
}

/** Counts the calls that some work makes to WebGPU. */
export async function countGpuCalls(work: () => unknown): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  const restorers = Object.entries(counted()).map(([name, [owner, method]]) => {
    counts[name] = 0;
    return intercept(owner, method, (args) => (counts[name]++, args));
  });
  try {
    await work();
    return counts;
  } finally {
    for (const restore of restorers) restore();
  }
}

/** Runs the work with no workgroups in any dispatch, which leaves only the cost of asking for them. */
export async function withEmptyDispatches<Result>(work: () => Promise<Result>): Promise<Result> {
  const restore = intercept(GPUComputePassEncoder, 'dispatchWorkgroups', () => [0]);
  return work().finally(restore);
}
