/** Counts the dispatches and read-backs that some work asks of WebGPU. */
export async function countGpuCalls(work: () => Promise<unknown>): Promise<{ dispatches: number; readBacks: number }> {
  const counts = { dispatches: 0, readBacks: 0 };
  const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
  const { mapAsync } = GPUBuffer.prototype;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...sizes) {
    counts.dispatches++;
    return dispatchWorkgroups.apply(this, sizes);
  };
  GPUBuffer.prototype.mapAsync = function (...range) {
    counts.readBacks++;
    return mapAsync.apply(this, range);
  };
  try {
    await work();
    return counts;
  } finally {
    Object.assign(GPUComputePassEncoder.prototype, { dispatchWorkgroups });
    Object.assign(GPUBuffer.prototype, { mapAsync });
  }
}
