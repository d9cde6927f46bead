// Joins the shared controls and each section's own to the page's address.
import * as v from 'valibot';
import { messageOf } from '../../common/errors.ts';
import { readLink, SHARED, writeLink, type Parts } from './link.ts';
import { notify } from './notices.svelte.ts';
import { view } from './view.svelte.ts';

export { date, list, text } from './link.ts';

const parts: Parts = { ...SHARED };
const sections: Record<string, Record<string, unknown>> = {};

/** Declares a section's controls, and returns their reactive values. Call it at the top level of a module. */
export function linkPart<Entries extends v.ObjectEntries>(entries: Entries) {
  const [id, schema] = [Object.keys(entries).join(), v.object(entries)];
  const values = $state(v.parse(schema, {}));
  [parts[id], sections[id]] = [schema, values];
  return values;
}

export function currentLink(): string {
  return writeLink({ ...view, ...sections }, parts);
}

/** Sets every control from a link. One that cannot be read changes nothing, and returns false. */
export function applyLink(hash: string): boolean {
  try {
    for (const [id, values] of Object.entries(readLink(hash, parts))) {
      if (id in SHARED) Object.assign(view, { [id]: values });
      else for (const name in parts[id].entries) sections[id][name] = Reflect.get(values, name);
    }
    return true;
  } catch (error) {
    notify(`This link was not opened: ${messageOf(error)}`);
    return false;
  }
}
