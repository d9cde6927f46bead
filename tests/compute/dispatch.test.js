import { expect, test } from 'vitest';
import { range } from '../../src/common/arrays.ts';
import { Random } from '../../src/common/random.ts';
import { Block, elideCopies } from '../../src/compute/webgpu/dispatch.ts';

const temporary = (size) => Object.assign(new Block(size), { owners: 0 });
const whole = (block, written, alignment = 1) => ({ block, offset: 0, size: block.size, alignment, written });
const shader = (reads, written, alignment) => ({
  kind: 'ours',
  ranges: [...reads.map((block) => whole(block, false, alignment)), whole(written, true, alignment)],
});
const copy = (from, fromOffset, to, toOffset, size) => ({
  kind: 'copy',
  ranges: [
    { ...whole(from, false), offset: fromOffset, size },
    { ...whole(to, true), offset: toOffset, size },
  ],
});

test('a shader reads a weight and writes its gradient in the flat vectors themselves', () => {
  const [weights, gradients, weight, gradient] = [new Block(12), new Block(12), temporary(4), temporary(4)];
  const work = shader([weight], gradient, 4);
  expect(elideCopies([copy(weights, 8, weight, 0, 4), work, copy(gradient, 0, gradients, 4, 4)])).toEqual([work]);
  expect(work.ranges.map(({ block, offset }) => [[weights, gradients].indexOf(block), offset])).toEqual([
    [0, 8],
    [1, 4],
  ]);
});

/** Random shaders and copies, which read only what has been written. The first three blocks outlive them. */
function program(seed) {
  const random = new Random(seed);
  const blocks = [new Block(8), new Block(8), new Block(4)];
  const pick = (list) => list[random.below(list.length)];
  const dispatches = range(0, 12).map(() => {
    const from = pick(blocks);
    const fresh = random.below(2) === 0;
    const to = fresh ? temporary(Math.min(from.size, pick([2, 4, 8]))) : pick(blocks.filter((block) => block !== from));
    const other = pick(blocks.filter((block) => block !== to));
    if (fresh) blocks.push(to);
    if (random.below(3) === 0) return { ...shader([from, other], to, pick([1, 2])), adds: !fresh };
    const size = Math.min(from.size, to.size);
    return copy(from, random.below(from.size - size + 1), to, random.below(to.size - size + 1), size);
  });
  return { dispatches, lasting: blocks.slice(0, 3) };
}

/** Runs them on plain arrays, under WebGPU's rules. */
function interpret(dispatches, lasting) {
  const memory = new Map(lasting.map((block, index) => [block, range(10 * index, 10 * index + block.size)]));
  for (const { kind, ranges, adds } of dispatches) {
    const [out, inputs] = [ranges.at(-1), ranges.slice(0, -1)];
    if (inputs.some(({ block }) => block === out.block)) throw new Error('A written buffer is bound twice.');
    if (ranges.some(({ offset, alignment }) => offset % alignment)) throw new Error('An offset is not aligned.');
    if (!memory.has(out.block)) memory.set(out.block, []);
    const at = ({ block, offset, size }, i) => memory.get(block)[offset + (i % size)];
    for (const i of range(0, out.size)) {
      const mixed = () => (3 * at(inputs[0], i) + 5 * at(inputs[1], i + 1) + (adds ? at(out, i) : 1)) % 10007;
      memory.get(out.block)[out.offset + i] = kind === 'copy' ? at(inputs[0], i) : mixed();
    }
  }
  return lasting.map((block) => memory.get(block));
}

test('dropping copies changes no result of a random program', () => {
  let dropped = 0;
  for (const seed of range(0, 3000)) {
    const { dispatches, lasting } = program(seed);
    const expected = interpret(dispatches, lasting);
    const kept = elideCopies(dispatches);
    expect(interpret(kept, lasting), `seed ${seed}`).toEqual(expected);
    dropped += dispatches.length - kept.length;
  }
  expect(dropped).toBeGreaterThan(3000);
});
