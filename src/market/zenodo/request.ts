import { version } from '../../../package.json';
import { messageOf } from '../../common/errors.ts';
import { chunksOf, collect, type Bytes } from '../read/bytes.ts';

export type Progress =
  | { phase: 'downloading'; file: string; bytes: number; totalBytes: number }
  | { phase: 'waiting'; seconds: number; reason: string };

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** How long a second lasts, for pauses and time limits. Tests shorten it. */
  msPerSecond?: number;
}

/** A request that went wrong. `pause` is the seconds to wait before trying again, where that may help. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly pause?: number,
  ) {
    super(message);
  }
}

/** Zenodo has refused generic clients. A browser names itself, and this header would cost it a CORS preflight. */
const IDENTITY: Record<string, string> = globalThis.process?.versions?.node
  ? { 'User-Agent': `craft-lab/${version}` }
  : {};

const ATTEMPTS = 4;
const SECONDS = { retry: 2, rateLimit: 60, longestRateLimit: 300, silence: 60 };

/** Tries again after temporary faults, waiting longer each time. */
export async function withRetries<T>(attempt: () => Promise<T>, options: RequestOptions): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!(error instanceof Failure) || error.pause === undefined || tries === ATTEMPTS) throw error;
      const seconds = Math.max(error.pause, SECONDS.retry ** tries);
      options.onProgress?.({ phase: 'waiting', seconds, reason: error.message });
      await pause(seconds * (options.msPerSecond ?? 1000), options.signal);
    }
  }
}

/** A response's whole body. `onBytes` is given the running total, and may throw to stop. */
export async function fetchBytes(
  url: string,
  headers: Record<string, string>,
  { signal, msPerSecond = 1000 }: RequestOptions,
  onBytes?: (bytes: number) => void,
): Promise<Bytes> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SECONDS.silence * msPerSecond);
  };
  let response: Response | undefined;
  async function* body(stream: ReadableStream<Bytes>) {
    let bytes = 0;
    for await (const chunk of chunksOf(stream)) {
      restartTimer();
      bytes += chunk.length;
      onBytes?.(bytes);
      yield chunk;
    }
  }
  try {
    restartTimer();
    const either = AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]);
    response = await fetch(url, { headers: { ...IDENTITY, ...headers }, credentials: 'omit', signal: either });
    if (!response.ok) throw refusal(response);
    return await collect(body(response.body ?? new Blob().stream()));
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (silence.signal.aborted) throw new Failure(`Zenodo sent nothing for ${SECONDS.silence} seconds`, 0);
    if (response) throw new Failure('the download was cut off', 0);
    // A browser reports an error page that lacks CORS headers just as it reports being offline.
    throw new Failure(`Zenodo could not be reached: it may be down, or this device offline (${messageOf(error)})`, 0);
  } finally {
    clearTimeout(timer);
    silence.abort();
  }
}

function refusal({ status, headers }: Response): Failure {
  if (status !== 429) return new Failure(`Zenodo answered with status ${status}`, status >= 500 ? 0 : undefined);
  // A page may not read Retry-After. This header is said to hold Unix seconds, so it is believed only if plausible.
  const wait = Math.ceil(Number(headers.get('X-RateLimit-Reset')) - Date.now() / 1000);
  const isPlausible = wait >= 0 && wait <= SECONDS.longestRateLimit;
  return new Failure('Zenodo is limiting requests (status 429)', isPlausible ? wait : SECONDS.rateLimit);
}

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const cancel = () => {
      clearTimeout(timer);
      reject(signal!.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', cancel);
      resolve();
    }, ms);
    signal?.addEventListener('abort', cancel, { once: true });
  });
}
