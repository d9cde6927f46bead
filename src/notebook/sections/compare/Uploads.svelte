<script lang="ts">
  import { messageOf } from '../../../common/errors.ts';
  import { parseSettings } from '../../../experiment/settings.ts';
  import { warmUpDays } from '../../../models/settings.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { view } from '../../stores/view.svelte.ts';
  import FileButton from '../../widgets/FileButton.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import { askOwnAnalyst } from '../../jobs/analyst.ts';
  import { uploads } from '../../stores/uploads.svelte.ts';

  let reading = $state(false);
  let problem = $state<string>();

  async function add([file]: File[]) {
    const { market, hash } = data.shown!;
    [reading, problem] = [true, undefined];
    try {
      const warmUp = warmUpDays(parseSettings({ ...view.settings }));
      const read = await askOwnAnalyst((analyst) => analyst.readPredictions(file, market, warmUp));
      await uploads.add({ label: file.name, data: { name: market.name, simulated: market.simulated, hash }, ...read });
    } catch (error) {
      problem = messageOf(error);
    }
    reading = false;
  }
</script>

<div class="row">
  <FileButton label="Add your own predictions…" onFiles={add} />
  {#if reading}
    <progress aria-label="Reading predictions"></progress>
  {:else}
    <span class="soft">
      Rows of <code>date,symbol,probability</code> for {data.shown!.market.name}: P(up) for that date, made at the close
      before.
    </span>
  {/if}
</div>
<Problem of={problem} />
{#if uploads.all.length}
  <ul class="soft" aria-label="Your predictions">
    {#each uploads.all as { id, label, data: prices, forecast } (id)}
      <li>
        {label}, on {prices.name} from {forecast.dates[0]} to {forecast.dates.at(-1)}
        <button class="quiet" onclick={() => uploads.remove(id)}>Remove</button>
      </li>
    {/each}
  </ul>
{/if}
