// Where a run keeps its state between epochs, so that a killed command can go on.
import { existsSync, statSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { Deserializer, Serializer } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { InputError, messageOf } from '../common/errors.ts';
import { upgradeCheckpoint } from '../experiment/migrations.ts';
import type { RunOptions } from '../experiment/run.ts';
import type { EarlierRun } from './earlier-run.ts';
import { removeLeftovers, writeWhole } from './output.ts';

export type State = RunOptions['resume'];

const FORMAT = 'craft-lab checkpoint';
const VERSION = 2;

export class CheckpointFile {
  private warned = false;

  /** `key` is the run's, from `keyOf`. */
  constructor(
    readonly path: string,
    private readonly key: string,
    private readonly earlier: EarlierRun[] = [],
  ) {}

  /** Undefined if there is no file. Throws an InputError if it holds anything but this run's state. */
  async read(): Promise<State> {
    if (!existsSync(this.path)) return undefined;
    const saved = await this.decode().catch(() => undefined);
    const version = Number(new RegExp(`^${FORMAT} (\\d+)$`).exec(saved?.format)?.[1]);
    if (version > VERSION) {
      const problem = `is a checkpoint of format ${version}, from a newer CRAFT Lab. This one reads up to ${VERSION}.`;
      throw new InputError(`${this.path} ${problem}`, 'newer-format');
    }
    if (!version || !saved.state?.parts) throw new InputError(`${this.path} is damaged, or is not a checkpoint.`);
    const earlier = this.earlier.find(({ key }) => key === saved.key);
    if (earlier) throw new InputError(`${this.path} cannot be resumed. ${earlier.note}`);
    if (saved.key !== this.key) throw new InputError(`${this.path} is a checkpoint of other prices or settings.`);
    return version === 1 ? upgradeCheckpoint(saved.state) : saved.state;
  }

  private async decode() {
    // A device would be read for ever.
    if (!statSync(this.path).isFile()) return undefined;
    const reader = new Deserializer(gunzipSync(await readFile(this.path)));
    reader.readHeader();
    return reader.readValue();
  }

  /** A full disk does not end the run. */
  readonly write = async (state: State): Promise<void> => {
    const writer = new Serializer();
    writer.writeHeader();
    writer.writeValue({ format: `${FORMAT} ${VERSION}`, key: this.key, state });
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
