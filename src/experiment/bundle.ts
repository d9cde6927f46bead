// A run as one file: gzipped JSON, with each typed array as little-endian bytes in base 64.
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { InputError, isInputError } from '../common/errors.ts';
import { countJsonValues, MOST_JSON_VALUES } from '../common/json.ts';
import { oneOf } from '../common/schemas.ts';
import { TradingSchema, type Trading } from '../evaluation/backtest.ts';
import { upgradeRun } from './migrations.ts';
import { RunSchema, type Run } from './record.ts';

export const BUNDLE_EXTENSION = '.craft';

const FORMAT = 'craft-lab run';
const VERSION = 2;
const MOST_BYTES = 400e6;
const ARRAYS = { Float32Array, Float64Array, Uint8Array, Int8Array };

/** A sweep's runs are kept out of every list that shows test scores. */
export const PurposeSchema = oneOf(['run', 'sweep']);
export type Purpose = v.InferOutput<typeof PurposeSchema>;

export interface Bundle {
  name: string;
  /** 'run' unless it says otherwise. */
  purpose?: Purpose;
  /** The rule that it was traded by when it was exported. */
  trading?: Trading;
  run: Run;
}

const BundleSchema = v.object({
  name: v.string(),
  purpose: v.optional(PurposeSchema),
  trading: v.optional(TradingSchema),
  run: RunSchema,
});

export function writeBundle({ name, purpose, trading, run }: Bundle): Promise<Blob> {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, name, purpose, trading, run }, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    return {
      array: value.constructor.name,
      base64: toBase64(new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength)),
    };
  });
  return new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).blob();
}

export async function readBundle(file: Blob & { name: string }): Promise<Bundle> {
  const damaged = new InputError(`${file.name} is damaged, or is not a CRAFT Lab bundle. Export the run again.`);
  const parsed = await unpack(file)
    .then((text) => JSON.parse(text, revive))
    .then((file) => (file.version === 1 ? { ...file, version: 2, run: upgradeRun(file.run) } : file))
    .catch((error) => Promise.reject(isInputError(error) ? error : damaged));

  if (parsed?.format !== FORMAT) throw damaged;
  if (parsed.version > VERSION) {
    throw new InputError(
      `${file.name} is a bundle of format ${parsed.version}, from a newer CRAFT Lab. This one reads format ${VERSION}: update it.`,
      'newer-format',
    );
  }
  const bundle = v.safeParse(BundleSchema, parsed, { abortEarly: true });
  if (parsed.version !== VERSION || !bundle.success) throw damaged;
  return bundle.output;
}

/** Stops as soon as the text passes a limit. */
async function unpack(file: Blob & { name: string }): Promise<string> {
  const over = (limit: string) =>
    new InputError(`${file.name} unpacks to over ${limit}, the limit for a bundle.`, 'over-limit');
  let [text, values] = ['', 0];
  const write = (piece: string) => {
    if ((text += piece).length > MOST_BYTES) throw over(`${MOST_BYTES / 1e6} MB`);
    if ((values += countJsonValues(piece)) > MOST_JSON_VALUES) throw over(`${MOST_JSON_VALUES / 1e6} million values`);
  };
  const pieces = file.stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(new TextDecoderStream());
  await pieces.pipeTo(new WritableStream({ write }));
  return text;
}

function revive(_: string, value: { array?: keyof typeof ARRAYS; base64?: string } | null): unknown {
  if (typeof value?.base64 !== 'string') return value;
  return new ARRAYS[value.array!](Uint8Array.from(fromBase64(value.base64)).buffer);
}
