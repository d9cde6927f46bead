<script lang="ts">
  import { allStepTimes, forgetStepTimes } from '../../../compute/host/browser.ts';
  import type { StepTimes } from '../../../compute/host/step-times.ts';
  import { messageOf } from '../../../common/errors.ts';
  import { fixed, whole } from '../../../common/format.ts';
  import type { StepSpeed } from '../../../analysis/step-speed.ts';
  import { CORES, pool } from '../../jobs/pool.svelte.ts';
  import { queue } from '../../jobs/queue.svelte.ts';
  import Table from '../../widgets/Table.svelte';
  import { textRows } from '../../../reporting/table.ts';

  const SHAPE = { stocks: 150, days: 32 };
  const SECONDS = 2;

  let speeds = $state.raw<StepSpeed[]>([]);
  let notes = $state<string[]>([]);
  let busy = $state(false);
  let copied = $state(false);

  let remembered = $state.raw<StepTimes[]>([]);
  const recall = () =>
    allStepTimes().then(
      (times) => (remembered = times),
      () => {},
    ); // storage may be turned off
  $effect(() => {
    if (!queue.active.length) recall();
  });

  const rememberedTable = $derived({
    columns: [
      { name: 'Run' },
      { name: 'GPU' },
      ...['WebGPU, ms a step', 'Wasm, ms a step'].map((name) => ({
        name,
        format: (value: number | null) => fixed(value, 1),
      })),
      { name: 'Wasm threads', format: (value: number | null) => whole(value!) },
    ],
    rows: remembered.map(({ run, gpu, webgpu, wasm, threads }) => [run, gpu, webgpu, wasm, threads]),
  });

  async function measure() {
    [speeds, notes, busy, copied] = [[], [], true, false];
    const time = (backend: 'wasm' | 'webgpu', threads: number) =>
      pool.borrow((thread) => thread.call((trainer) => trainer.measure(SHAPE, backend, SECONDS, threads)));
    try {
      for (const threads of new Set([1, CORES])) speeds = [...speeds, await time('wasm', threads)];
      const automatic = await pool.borrow((thread) => thread.call((trainer) => trainer.backend('auto')));
      if (automatic.realGpu) speeds = [...speeds, await time('webgpu', 1)];
      else notes.push(`WebGPU was not timed, because ${automatic.reason.replace('Chosen because ', '')}`);
    } catch (error) {
      notes.push(messageOf(error));
    }
    busy = false;
  }

  const table = $derived({
    columns: [
      { name: 'Backend' },
      ...['Threads', 'Stock-days a second'].map((name) => ({ name, format: (value: number | null) => whole(value!) })),
      { name: 'GFLOP/s', format: (value: number | null) => fixed(value, 1) },
    ],
    rows: speeds.map(({ device, threads, stockDaysPerSecond, gflops }) => [
      device,
      threads,
      stockDaysPerSecond,
      gflops,
    ]),
  });

  async function copy() {
    const lines = [table.columns.map(({ name }) => name), ...textRows(table)].map((cells) => cells.join('\t'));
    await navigator.clipboard.writeText(
      [`CRAFT Lab step, ${SHAPE.stocks} stocks, batch ${SHAPE.days}`, navigator.userAgent, ...lines, ...notes].join(
        '\n',
      ),
    );
    copied = true;
  }
</script>

<p>
  How fast is this device? The test times whole steps of the paper's recipe, on {SHAPE.stocks} stocks in batches of {SHAPE.days}
  days, for a few seconds on each backend. Nothing is sent anywhere.
</p>
<div class="row">
  <button disabled={busy || queue.active.length > 0} onclick={measure}>
    {busy ? 'Measuring…' : 'Measure this device'}
  </button>
  {#if speeds.length && !busy}<button onclick={() => copy().catch((error) => notes.push(messageOf(error)))}>
      {copied ? 'Copied' : 'Copy the figures'}
    </button>{/if}
  {#if queue.active.length}<span class="soft">The queue must be empty first.</span>{/if}
</div>
{#if speeds.length}
  <Table title="Speed of one step" source="measured here, on noise" {table}>
    GFLOP/s counts the plain dense formulas, whatever shortcuts the kernels take.
  </Table>
{/if}
{#each notes as note, index (index)}<p class="soft">{note}</p>{/each}
{#if remembered.length}
  <Table title="What Automatic chooses by" source="measured here, at the start of runs" table={rememberedTable}>
    Wasm can do several queued runs at once, which would have to share the GPU. Times are kept for 30 days.
  </Table>
  <div class="row"><button onclick={() => forgetStepTimes().then(recall)}>Forget these times</button></div>
{/if}
