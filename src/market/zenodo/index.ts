import { md5 } from 'hash-wasm';
import * as v from 'valibot';
import { InputError, isInputError } from '../../common/errors.ts';
import { someOf } from '../../common/words.ts';
import { collect, type Bytes } from '../read/bytes.ts';
import { LIMITS } from '../read/limits.ts';
import { stem, unpack } from '../read/sources.ts';
import { PAPER_MARKETS, recordLink, type PaperMarket } from './record.ts';
import { Failure, fetchBytes, withRetries, type RequestOptions } from './request.ts';

export { PAPER_MARKETS, recordLink, type PaperMarket };
export type { Progress } from './request.ts';

const ARCHIVE = /\.(zip|tgz|tar|tar\.gz)$/i;

const RecordSchema = v.object({
  id: v.union([v.number(), v.string()]),
  doi: v.optional(v.string()),
  metadata: v.optional(
    v.object({ title: v.optional(v.string()), creators: v.optional(v.array(v.object({ name: v.string() }))) }),
  ),
  files: v.array(
    v.object({
      key: v.string(),
      size: v.number(),
      checksum: v.pipe(v.string(), v.regex(/^md5:[\da-f]{32}$/)),
      links: v.object({ self: v.string() }),
    }),
  ),
});
type ZenodoRecord = v.InferOutput<typeof RecordSchema>;
type RecordFile = ZenodoRecord['files'][number];

/** Plain data. `new File([bytes], fileName)` is ready for `readMarket`. */
export interface Download {
  fileName: string;
  bytes: Bytes;
  /** The version of the record, and the checksum of the file or archive that came from it. */
  recordId: string;
  checksum: string;
  /** The attribution that the licence asks for. */
  credit: string;
}

export interface DownloadOptions extends RequestOptions {
  /** Another server that speaks Zenodo's API. */
  baseUrl?: string;
}

/** One market, whole and verified. Failure throws an InputError, and cancelling throws the signal's reason. */
export async function downloadMarket(market: PaperMarket, options: DownloadOptions = {}): Promise<Download> {
  return (await downloadMarkets([market], options).next()).value!;
}

/** Several markets in turn. An archive that holds more than one of them is fetched once. */
export async function* downloadMarkets(
  markets: PaperMarket[],
  options: DownloadOptions = {},
): AsyncGenerator<Download, undefined> {
  const link = recordLink(options.baseUrl);
  const missing = new Set<string>(markets);
  const marketOf = (path: string) => stem(path).toUpperCase();
  try {
    const record = await withRetries(() => fetchRecord(link.replace(/\/records\/\d+$/, '/api$&'), options), options);
    const named = record.files.filter((file) => missing.has(marketOf(file.key)));
    const bundles = record.files.filter((file) => ARCHIVE.test(file.key) && !(marketOf(file.key) in PAPER_MARKETS));
    for (const file of [...named, ...bundles]) {
      if (named.includes(file) ? !missing.has(marketOf(file.key)) : !missing.size) continue;
      const packed = new File([await withRetries(() => fetchFile(file, options), options)], file.key);
      for await (const source of unpack([packed])) {
        const market = marketOf(source.path);
        if (!missing.has(market)) continue;
        const bytes = await collect(source.chunks);
        options.signal?.throwIfAborted();
        missing.delete(market);
        yield {
          fileName: `${market}.csv`,
          bytes,
          recordId: `${record.id}`,
          checksum: file.checksum,
          credit: creditOf(record),
        };
      }
    }
    const keys = record.files.map((file) => file.key);
    if (missing.size) throw new Failure(`the record has no such file (it lists ${someOf(keys, 8) || 'none'})`);
  } catch (error) {
    if (!(error instanceof Failure || isInputError(error))) throw error;
    const names = [...missing].map((market) => `${market}.csv`).join(', ');
    const cause = error.message.replace(/\.$/, '');
    throw new InputError(
      `Could not download ${names}: ${cause}. Try later, or download from ${link} and load the file.`,
    );
  }
}

async function fetchRecord(url: string, options: RequestOptions): Promise<ZenodoRecord> {
  const text = new TextDecoder().decode(await fetchBytes(url, { Accept: 'application/json' }, options));
  const record = v.safeParse(v.pipe(v.string(), v.parseJson(), RecordSchema), text);
  if (!record.success) throw new Failure("Zenodo's answer is not a record with files and their checksums");
  return record.output;
}

async function fetchFile({ key, size, checksum, links }: RecordFile, options: RequestOptions): Promise<Bytes> {
  if (size > LIMITS.bytes) throw new Failure(`${key} is over the limit of ${LIMITS.bytes / 1e9} GB`);
  const bytes = await fetchBytes(links.self, {}, options, (received) => {
    if (received > size) throw new Failure(`${key} is longer than the ${size} bytes that the record states`);
    options.onProgress?.({ phase: 'downloading', file: key, bytes: received, totalBytes: size });
  });
  if (bytes.length < size) throw new Failure(`the download was cut off at ${bytes.length} of ${size} bytes`, 0);
  if (`md5:${await md5(bytes)}` !== checksum) throw new Failure(`${key} does not match the record's MD5 checksum`);
  return bytes;
}

function creditOf({ id, doi = `10.5281/zenodo.${id}`, metadata }: ZenodoRecord): string {
  const creators = metadata?.creators?.map((creator) => creator.name).join('; ');
  const parts = [creators, metadata?.title ?? 'The CRAFT datasets', 'Zenodo', `https://doi.org/${doi}`, 'CC BY 4.0'];
  return `${parts.filter(Boolean).join('. ')}.`;
}
