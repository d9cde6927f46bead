<script lang="ts">
  /** `dates` are the test days, and `day` the one on which the position is closed. */
  const { dates, day, delay }: { dates: string[]; day: number; delay: boolean } = $props();

  const closeOf = (back: number) => (day >= back ? `${dates[day - back]} close` : 'The close before');
  const steps = $derived([
    ...(delay
      ? [
          [closeOf(2), 'Predict, from prices up to this close.'],
          [closeOf(1), 'Open the positions, one close late.'],
        ]
      : [[closeOf(1), 'Predict, from prices up to this close, and open the positions at that same price.']]),
    [
      closeOf(0),
      'Close the positions, or move them to the next prediction, and pay the cost. The return is booked on this date.',
    ],
  ]);
</script>

<div>
  <h3>Which day do I trade?</h3>
  <ol>
    {#each steps as [when, what] (what)}<li><b>{when}</b><span class="soft">{what}</span></li>{/each}
  </ol>
  <p class="soft">
    {delay
      ? 'The delay shows how much depends on acting at once.'
      : 'No one can trade at a close after seeing it, so the paper is generous here. Tick the delay to see what that is worth.'}
  </p>
</div>

<style>
  h3 {
    margin-top: 0.5rem;
    font-size: 0.92rem;
  }
  ol {
    display: flex;
    margin: 1.1rem 0 0.7rem 6px;
    padding: 0;
    list-style: none;
  }
  li {
    position: relative;
    display: grid;
    flex: 1;
    align-content: start;
    padding: 0.7rem 1rem 0 0;
    border-top: 2px solid var(--accent);
    font-size: 0.875rem;
  }
  li:last-child {
    border-color: transparent;
  }
  li::before {
    position: absolute;
    top: -7px;
    left: -6px;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--accent);
    content: '';
  }
</style>
