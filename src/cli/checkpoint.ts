// Where a run keeps its state between epochs, so that a killed command can go on.
import { readFile, rm } from 'node:fs/promises';
import { Deserializer, Serializer } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { InputError, messageOf } from '../common/errors.ts';
import { upgradeCheckpoint } from '../experiment/migrations.ts';
import type { RunOptions } from '../experiment/run.ts';
import { removeLeftovers, writeWhole } from './output.ts';

export type State = RunOptions['resume'];

const FORMAT = 'craft-lab checkpoint 2';
const FORMAT_1 = 'craft-lab checkpoint 1';

export class CheckpointFile {
  private warned = false;

  /** `key` is the run's, from `keyOf`. */
  constructor(
    readonly path: string,
    private readonly key: string,
  ) {}

  /** Undefined if there is no file. Throws an InputError if it holds anything but this run's state. */
  async read(): Promise<State> {
    let saved;
    try {
      const reader = new Deserializer(gunzipSync(await readFile(this.path)));
      reader.readHeader();
      saved = reader.readValue();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    }
    if (saved?.format === FORMAT_1) saved = { ...saved, format: FORMAT, state: upgradeCheckpoint(saved.state) };
    if (saved?.format !== FORMAT) throw new InputError(`${this.path} is damaged, or is not a checkpoint.`);
    if (saved.key !== this.key) throw new InputError(`${this.path} is a checkpoint of other prices or settings.`);
    return saved.state;
  }

  /** A full disk does not end the run. */
  readonly write = async (state: State): Promise<void> => {
    const writer = new Serializer();
    writer.writeHeader();
    writer.writeValue({ format: FORMAT, key: this.key, state });
    // Weights do not compress: gzip is here for its checksum.
    await writeWhole(this.path, gzipSync(writer.releaseBuffer(), { level: 0 })).catch((error) => {
      if (!this.warned) console.error(`warning: ${messageOf(error)} The run goes on without this checkpoint.`);
      this.warned = true;
    });
  };

  async remove(): Promise<void> {
    await rm(this.path, { force: true });
    await removeLeftovers(this.path);
  }
}
