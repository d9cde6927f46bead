// The cells on show are in the link. Each is also saved under an id of its own, so opening a link overwrites none.
import * as v from 'valibot';
import { wholeNumber } from '../../../common/schemas.ts';
import type { Cell } from '../../../formulas/cells.ts';
import { savedCells, type SavedCell } from '../../../services/storage.ts';
import { linkPart } from '../../stores/link.svelte.ts';
import { couldNotSave, notifyOf } from '../../stores/notices.svelte.ts';
import { EXAMPLES } from './examples.ts';

export const MOST_CELLS = 50;
const FIRST: Cell = { name: EXAMPLES[0].name, text: EXAMPLES[0].text };
const CellSchema = v.object(
  { name: v.string('must be text'), text: v.string('must be text') },
  'must be a name and a text',
);

export const link = linkPart({
  cells: v.optional(
    v.pipe(v.array(CellSchema, 'must be a list'), v.maxLength(MOST_CELLS, `must be at most ${MOST_CELLS} formulas`)),
    () => [{ ...FIRST }],
  ),
  cellShown: v.optional(wholeNumber(0, MOST_CELLS), 0),
});

const isSame = (a: Cell, b: Cell) => a.name === b.name && a.text === b.text;

let saved = $state.raw<SavedCell[]>([]);
/** Which saved cell each one on show was last written to. */
const records = new WeakMap<Cell, SavedCell>();
const recordOf = (cell: Cell) => records.get(cell) ?? saved.find((each) => isSame(each, cell));

const ready = savedCells.all().then(
  ({ values }) => {
    saved = values.sort((a, b) => a.created - b.created);
    const linkHasNone = link.cells.length === 1 && isSame(link.cells[0], FIRST);
    if (linkHasNone && saved.length) link.cells = saved.slice(0, MOST_CELLS).map(({ name, text }) => ({ name, text }));
  },
  () => {}, // the library of datasets has said that there is no storage
);

/** Those that are saved here, but are not in the link that was opened. */
export const otherSavedCells = () => saved.filter((each) => !link.cells.some((cell) => isSame(cell, each)));

/** Any change saves all the cells on show, since one may use another. */
function saveAll(): void {
  for (const [index, cell] of link.cells.entries()) {
    const earlier = recordOf(cell);
    if (earlier && isSame(earlier, cell)) continue;
    const { id = crypto.getRandomValues(new Uint32Array(2)).join(), created = Date.now() + index } = earlier ?? {};
    const record = { id, created, name: cell.name, text: cell.text };
    records.set(cell, record);
    saved = [...saved.filter((each) => each.id !== id), record];
    savedCells.set(id, record).catch(couldNotSave('Your formulas', "They are still in this page's link."));
  }
}

export function editCell(cell: Cell, change: Partial<Cell>): void {
  const record = recordOf(cell);
  if (record) records.set(cell, record);
  Object.assign(cell, change);
  saveAll();
}

export async function addCell({ name, text }: Cell): Promise<void> {
  await ready;
  let free = name;
  for (let number = 2; link.cells.some((cell) => cell.name === free); number++) free = `${name}${number}`;
  link.cellShown = link.cells.push({ name: free, text }) - 1;
  saveAll();
}

export function removeCell(index: number): void {
  const id = recordOf(link.cells.splice(index, 1)[0])?.id;
  if (link.cellShown >= index) link.cellShown = Math.max(0, link.cellShown - 1);
  saved = saved.filter((each) => each.id !== id);
  if (id) savedCells.delete(id).catch(notifyOf);
}
