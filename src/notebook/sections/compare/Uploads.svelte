<script lang="ts">
  import { DATINGS, type Dated } from '../../../evaluation/dating.ts';
  import { parseSettings } from '../../../experiment/settings.ts';
  import type { ReadOptions } from '../../../market/read/index.ts';
  import { warmUpDays } from '../../../models/settings.ts';
  import { askOwnAnalyst } from '../../jobs/analyst.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { Failure } from '../../stores/failure.ts';
  import { uploads } from '../../stores/uploads.svelte.ts';
  import { view } from '../../stores/view.svelte.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import { titleUnlessDefault } from '../../../targets/target.ts';

  let dated = $state<Dated | ''>('');
  let reading = $state(false);
  let problem = $state.raw<{ of: Failure; values: ReadOptions; retry(changes: ReadOptions): unknown }>();
  /** The last upload, if it seems to be dated the other way. */
  let doubt = $state.raw<{ id: string; note: string; likely: Dated; readAgain(): Promise<string | undefined> }>();

  async function add(file: File, options: ReadOptions = {}, shown = data.shown!): Promise<string | undefined> {
    const { market, hash, cleaned } = shown;
    [reading, problem, doubt] = [true, undefined, undefined];
    try {
      const settings = parseSettings({ ...view.settings, model: undefined });
      const { forecast, notes, likelyDated } = await askOwnAnalyst((analyst) =>
        analyst.readPredictions(file, options, market, warmUpDays(settings), dated || undefined, settings),
      );
      const prices = { name: market.name, simulated: market.simulated, hash, cleaned };
      const id = await uploads.add({ label: file.name, data: prices, forecast, notes });
      if (likelyDated)
        doubt = {
          id,
          note: `${file.name}: ${notes.at(-1)}`,
          likely: likelyDated,
          readAgain: () => add(file, options, shown),
        };
      return id;
    } catch (error) {
      problem = {
        of: new Failure(error),
        values: options,
        retry: (changes) => add(file, { ...options, ...changes }, shown),
      };
    } finally {
      reading = false;
    }
  }

  async function redate() {
    const { id, likely, readAgain } = doubt!;
    dated = likely;
    const replacement = await readAgain();
    if (replacement && replacement !== id) await uploads.remove(id);
  }
</script>

<div class="controls">
  <Select
    label="Predictions are dated by"
    options={[['', 'As its headings suggest'], ...Object.entries(DATINGS)] as [Dated | '', string][]}
    bind:value={dated}
  />
  <FileButton label="Add your own predictions…" onFiles={([file]) => add(file)} />
  {#if reading}
    <progress aria-label="Reading predictions"></progress>
  {:else}
    <span class="soft check">
      Rows of <code>date,symbol,probability</code> or <code>score</code> for {data.shown!.market.name} and the target above.
    </span>
  {/if}
</div>
{#if problem}<Problem {...problem} />{/if}
{#if doubt && uploads.all.some(({ id }) => id === doubt!.id)}
  <Notice kind="warning">
    <span>{doubt.note}</span>
    <button onclick={redate}>Read it again, dated the other way</button>
  </Notice>
{/if}
{#if uploads.all.length}
  <ul class="soft" aria-label="Your predictions">
    {#each uploads.all as { id, hash, label, data: prices, forecast } (id)}
      <li>
        {[`${label} [${hash.slice(0, 6)}]`, ...titleUnlessDefault(forecast)].join(', ')}, on {prices.name} from {forecast
          .dates[0]} to {forecast.dates.at(-1)}
        <button class="quiet" onclick={() => uploads.remove(id)}>Remove</button>
      </li>
    {/each}
  </ul>
{/if}
