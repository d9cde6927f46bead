import { expose, transferHandlers, type Endpoint, type TransferHandler } from 'comlink';
import type { InputError } from './errors.ts';

type Thrown = { value: unknown };

/** Comlink's `expose`, which by itself sends only the name, message and stack of an error. */
export function exposeWithErrorCodes(api: object, endpoint?: Endpoint): void {
  const plain = transferHandlers.get('throw') as TransferHandler<Thrown, Thrown>;
  transferHandlers.set('throw', {
    ...plain,
    serialize(thrown: Thrown) {
      const [sent, transfers] = plain.serialize(thrown);
      if (!(thrown.value instanceof Error)) return [sent, transfers];
      const { code, options } = thrown.value as Partial<InputError>;
      return [{ ...sent, value: { ...(sent.value as object), code, options } }, transfers];
    },
  });
  expose(api, endpoint);
}
