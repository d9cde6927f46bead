import { GpuError, messageOf } from '../../common/errors.ts';
import type { Recording } from '../kernels.ts';
import { BufferPool } from './buffer-pool.ts';
import { elideCopies, type Block, type Dispatch } from './dispatch.ts';
import { encodePass, memoryOf, prepare, type Command } from './encode.ts';

const ERROR_FILTERS: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
const MOST_QUEUED_DISPATCHES = 1024;
/** Enough to hide the round trip to the browser's GPU process. */
const MOST_STEPS_IN_FLIGHT = 4;

/** Collects dispatches, and submits them in one compute pass or records them. It owns all of a device's buffers. */
export class CommandQueue {
  readonly pool: BufferPool;
  /** A replay, which runs before the queued dispatches. */
  private replayed: Command[] = [];
  private queued: Dispatch[] = [];
  private readonly queuedBlocks = new Set<Block>();
  private previous: Command[] = [];
  private recording = false;
  private readonly inFlight: Promise<unknown>[] = [];

  constructor(readonly device: GPUDevice) {
    this.pool = new BufferPool(device);
    this.watchErrors();
  }

  push(dispatch: Dispatch): void {
    this.queued.push(dispatch);
    for (const { block } of dispatch.ranges) this.queuedBlocks.add(block);
    if (this.queued.length >= MOST_QUEUED_DISPATCHES && !this.recording) this.submit();
  }

  /** The device writes at once, so work that should see the old values is submitted first. */
  write(block: Block, values: Float32Array | Int32Array): void {
    if (block.memory || this.queuedBlocks.has(block)) this.submit();
    this.device.queue.writeBuffer(memoryOf(block, this.pool).buffer, 0, values as Float32Array<ArrayBuffer>);
  }

  /** One of the block's owners is done with it. */
  release(block: Block): void {
    if (--block.owners || this.queuedBlocks.has(block) || !block.memory) return;
    block.memory.free = true;
    this.pool.destroyIfUnused();
  }

  submit(): void {
    if (this.recording) throw new Error('Work that is being recorded may not submit, write or read.');
    if (!this.queued.length && !this.replayed.length) return;
    const { commands, writeUniforms } = prepare(this.device, this.pool, this.takeQueued(), this.previous);
    writeUniforms();
    const encoder = this.device.createCommandEncoder();
    encodePass(encoder, this.replayed.concat(commands));
    this.device.queue.submit([encoder.finish()]);
    [this.previous, this.replayed] = [commands, []];
    this.pool.age();
    this.pool.destroyIfUnused();
  }

  record(work: () => void): Recording {
    this.submit();
    this.recording = true;
    try {
      work();
    } finally {
      this.recording = false;
    }
    // Inputs, results and constants stay as long as the recording. Its temporaries have a pool to themselves.
    const kept = [...this.queuedBlocks].filter((block) => block.owners || block.memory);
    for (const block of kept) {
      block.owners++;
      memoryOf(block, this.pool);
    }
    const temporaries = new BufferPool(this.device);
    const { commands, writeUniforms } = prepare(this.device, temporaries, this.takeQueued(), []);
    return {
      replay: () => {
        this.submit();
        writeUniforms();
        this.replayed = commands;
      },
      dispose: () => {
        this.submit();
        temporaries.destroyIfUnused();
        for (const block of kept) this.release(block);
      },
    };
  }

  async pace(): Promise<void> {
    this.submit();
    this.inFlight.push(this.device.queue.onSubmittedWorkDone().catch(() => {})); // the next read reports a lost device
    if (this.inFlight.length > MOST_STEPS_IN_FLIGHT) await this.wait(this.inFlight.shift()!);
  }

  /** Rejects if the device has been lost, or has refused any work since the last read. */
  async read(block: Block): Promise<ArrayBuffer> {
    this.submit();
    const bytes = 4 * block.size;
    const staging = this.pool.acquire(bytes, GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ);
    try {
      const encoder = this.device.createCommandEncoder();
      encoder.copyBufferToBuffer(memoryOf(block, this.pool).buffer, 0, staging.buffer, 0, bytes);
      this.device.queue.submit([encoder.finish()]);
      const mapped = staging.buffer.mapAsync(GPUMapMode.READ, 0, bytes);
      const errors = ERROR_FILTERS.map(() => this.device.popErrorScope());
      this.watchErrors();
      await this.wait(Promise.allSettled([mapped, ...errors]));
      const error = (await Promise.all(errors)).find(Boolean); // a lack of memory comes before the invalid calls that it causes
      if (error) throw new Error(error.message.split('\n')[0]);
      await mapped;
      const values = staging.buffer.getMappedRange(0, bytes).slice(0);
      staging.buffer.unmap();
      staging.free = true;
      return values;
    } catch (cause) {
      this.device.destroy(); // its state is unknown, so the next run opens a new one
      throw new GpuError(`The GPU failed (${messageOf(cause) || 'it was lost'}).`, { cause });
    }
  }

  private takeQueued(): Dispatch[] {
    this.queuedBlocks.clear();
    return elideCopies(this.queued.splice(0));
  }

  private watchErrors(): void {
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
  }

  /** Firefox looks for finished work only every 100 ms, and whenever something is submitted. */
  private wait<Result>(work: Promise<Result>): Promise<Result> {
    const timer = setInterval(() => this.device.queue.submit([]), 2);
    return work.finally(() => clearInterval(timer));
  }
}
