<script lang="ts">
  import { identitiesOf } from '../../../experiment/key.ts';
  import { claimPower } from '../../../reporting/power.ts';
  import { link } from '../../stores/compare-link.ts';
  import RunMissing from '../../widgets/RunMissing.svelte';
  import { goTo } from '../../stores/navigation.ts';
  import { runs } from '../../stores/runs.svelte.ts';
  import { showOnOwnPrices } from '../../stores/restore.ts';
  import Verdict from './Verdict.svelte';
  import type { ClaimResult } from '../../../services/claims.ts';

  const { claim }: { claim: ClaimResult } = $props();
  const checks = $derived(claim.checks.filter(({ verdict }) => verdict !== 'not run'));
  const example = $derived(claim.pair && runs.listed.find(({ run }) => identitiesOf(run).own === claim.pair!.runOfA));
  let open = $state(false);

  async function testForLuck() {
    const { scenario, a, b } = claim.pair!;
    if (!(await showOnOwnPrices(example!))) return;
    Object.assign(link, { compareRegimes: [], compareShown: scenario, compareA: a, compareB: b });
    goTo('compare');
  }

  /** A market and period that the line above has named is not named again. */
  function shortened(label: string, above = ''): string {
    const place = label.slice(0, label.indexOf(': ') + 1);
    return above.startsWith(place) ? label.slice(place.length).trim() : label;
  }
</script>

<article data-claim={claim.id} aria-label={claim.title}>
  <div>
    <p class="title">{claim.title}</p>
    <span data-verdict><Verdict of={claim.verdict} /></span>
  </div>
  <div>
    <span class="side">The paper</span>
    {claim.paper}
  </div>
  <div data-ours>
    <span class="side">Ours</span>
    {#each claim.summary as { label, ours, spread }, index (index)}
      <p>
        <span class="soft">{shortened(label, claim.summary[index - 1]?.label)}:</span>
        {ours}
        {#if spread}<span class="soft">({spread})</span>{/if}
      </p>
    {:else}
      <span class="soft">Nothing yet</span>
    {/each}
    {#if claimPower(claim)}<p class="soft">{claimPower(claim)}</p>{/if}
  </div>
  <div class="action">
    {#if claim.missing.length}<RunMissing missing={claim.missing} />{/if}
    {#if example}
      <button onclick={testForLuck}>Test it for luck</button>
    {/if}
    {#if claim.absent.length}<p class="soft">Needs {claim.absent.join(', ')}</p>{/if}
    {#if claim.obstacles.length}<p class="soft">These prices do not cover all of it</p>{/if}
  </div>
  <details bind:open>
    <summary>Rule, checks and differences</summary>
    {#if open}
      <div class="stack">
        <p><b>It holds if:</b> {claim.rule}</p>
        {#if checks.length}
          <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
          <div class="scrolls" style:--tallest="22rem" tabindex="0" role="group" aria-label="Checks of {claim.title}">
            <table>
              <thead><tr><th>Check</th><th>Verdict</th><th>Ours</th><th>Spread</th></tr></thead>
              <tbody>
                {#each checks as { label, ours, spread, verdict }, index (index)}
                  <tr><td>{label}</td><td><Verdict of={verdict} /></td><td>{ours}</td><td>{spread}</td></tr>
                {/each}
              </tbody>
            </table>
          </div>
        {/if}
        <p class="soft">
          {checks.length} of its {claim.checks.length} checks {checks.length === 1 ? 'has' : 'have'} been run.
        </p>
        {#if claim.obstacles.length || claim.differences.length}
          <ul class="soft">
            {#each [...claim.obstacles, ...claim.differences] as sentence (sentence)}<li>{sentence}</li>{/each}
          </ul>
        {/if}
      </div>
    {/if}
  </details>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: minmax(0, 5fr) minmax(0, 7fr) minmax(0, 11fr) 10rem;
    gap: 0.2rem 1.2rem;
    padding: 0.7rem 0;
    border-top: 1px solid var(--rule);
    font-size: 0.875rem;
    font-variant-numeric: tabular-nums;
  }
  .title {
    font-weight: 600;
    margin: 0 0 0.15rem;
    font-size: 0.92rem;
    line-height: 1.3;
  }
  .side {
    display: block;
    color: var(--soft);
    font-size: 0.72rem;
    font-weight: 600;
  }
  .action {
    display: grid;
    align-content: start;
    justify-items: start;
    gap: 0.15rem;
  }
  .action :global(.soft) {
    min-height: 0;
    font-size: 0.76rem;
  }
  details {
    grid-column: 1 / -1;
  }
  summary {
    font-size: 0.8rem;
  }
  .stack {
    gap: 0.5rem;
    padding: 0.7rem 1rem;
    border-left: 2px solid var(--rule);
  }
  td {
    min-width: 7rem;
  }
  td:first-child {
    min-width: 9rem;
  }
  ul {
    padding-left: 1.1rem;
  }
  @media (max-width: 700px) {
    article {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.45rem;
    }
  }
</style>
