/** A free buffer is destroyed once this many submits have not needed it. */
const MOST_IDLE_SUBMITS = 32;

/** The bytes of a vec4, which is the most that a shader reads at once. */
const GRAIN = 16;

export interface PooledBuffer {
  buffer: GPUBuffer;
  bytes: number;
  usage: number;
  free: boolean;
  idleSubmits: number;
}

/** Lends buffers. The same requests get the same buffers, so work that repeats can keep its bind groups. */
export class BufferPool {
  private entries: PooledBuffer[] = [];

  constructor(private readonly device: GPUDevice) {}

  /** Set the result's `free` to give it back. */
  acquire(wanted: number, usage: number): PooledBuffer {
    const bytes = GRAIN * Math.ceil(wanted / GRAIN || 1);
    const fits = (entry: PooledBuffer) => entry.usage === usage && entry.bytes >= bytes && entry.bytes < 2 * bytes;
    let entry = this.entries.find((entry) => entry.free && fits(entry));
    if (!entry) {
      entry = { buffer: this.device.createBuffer({ size: bytes, usage }), bytes, usage, free: false, idleSubmits: 0 };
      this.entries.push(entry);
    }
    entry.free = false;
    entry.idleSubmits = 0;
    return entry;
  }

  /** Call after each submit. */
  age(): void {
    for (const entry of this.entries) if (entry.free) entry.idleSubmits++;
    this.destroy((entry) => entry.idleSubmits > MOST_IDLE_SUBMITS);
  }

  /** When nothing is on loan, the work that needed the buffers is over. */
  destroyIfUnused(): void {
    if (this.entries.every((entry) => entry.free)) this.destroy(() => true);
  }

  get bytes(): number {
    return this.entries.reduce((total, entry) => total + entry.bytes, 0);
  }

  private destroy(unwanted: (entry: PooledBuffer) => boolean): void {
    for (const entry of this.entries.filter(unwanted)) entry.buffer.destroy();
    this.entries = this.entries.filter((entry) => !unwanted(entry));
  }
}
