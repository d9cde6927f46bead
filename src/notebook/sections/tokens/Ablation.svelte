<script lang="ts">
  import type { Settings } from '../../../experiment/settings.ts';
  import { modelOf } from '../../../models/catalogue.ts';
  import { ablationVerdict } from '../../../reporting/token-ablation.ts';
  import { targetOf } from '../../../targets/target.ts';
  import { data } from '../../stores/data.svelte.ts';
  import { explore } from '../../stores/explore.ts';
  import { Query } from '../../stores/query.svelte.ts';
  import Figure from '../../widgets/Figure.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Problem from '../../widgets/Problem.svelte';
  import Select from '../../widgets/Select.svelte';
  import TargetSelect from '../../widgets/TargetSelect.svelte';
  import { ablationChart } from './charts.ts';

  const { settings }: { settings: Partial<Settings> } = $props();

  const MODELS = ['trees', 'logistic'] as const;
  const { source } = data.shown!;
  let model = $state<(typeof MODELS)[number]>('trees');
  const wanted = $derived({ ...settings, model });
  let asked = $state.raw<typeof wanted>();
  const query = new Query(() => {
    const chosen = asked;
    return chosen && (() => explore((explorer) => explorer.tokenAblation(source, chosen)));
  });
  /** An answer is shown only beside the settings that it is for. */
  const isCurrent = $derived(JSON.stringify(asked) === JSON.stringify(wanted) && !query.busy);
  const found = $derived(isCurrent ? query.value : undefined);
</script>

<h3 id="tokens-add">What do tokens add?</h3>
<p>Fit one simple model twice, on the raw segments and on their tokens, and score both on the test days.</p>
<div class="controls">
  <TargetSelect />
  <Select
    label="Simple model"
    options={MODELS.map((name) => [name, modelOf(name).label] as const)}
    bind:value={model}
  />
  <button class="primary" disabled={query.busy} onclick={() => (asked = { ...wanted })}>
    {query.busy ? 'Fitting both…' : 'Fit both'}
  </button>
</div>
{#if isCurrent}<Problem of={query.problem} />{/if}
{#if found}
  <Notice>{ablationVerdict(found)}</Notice>
  <Figure title="{modelOf(model).label} on raw segments and on tokens" chart={ablationChart(found)}>
    The AUC for "{targetOf(wanted).title}" on {found.days} test days, where 0.5 is chance. Bars are 95% intervals over days,
    and the difference is paired day by day. To ask the same of the network, compare CRAFT with "{modelOf('craft-raw')
      .label}".
  </Figure>
{/if}
