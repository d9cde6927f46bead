<script lang="ts">
  import { duration } from '../../common/format.ts';
  import { pool } from '../jobs/pool.svelte.ts';
  import { queue } from '../jobs/queue.svelte.ts';
  import { runs } from '../stores/runs.svelte.ts';

  /** In floating-point operations. */
  const { work }: { work: number | undefined } = $props();
  const seconds = $derived(work ? pool.secondsFor(work) : undefined);

  // The device is timed for a moment when an estimate first comes into view, and not while it is busy.
  let seen = $state(false);
  const watch = (element: HTMLElement) => {
    const observer = new IntersectionObserver((entries) => (seen ||= entries.some((entry) => entry.isIntersecting)));
    observer.observe(element);
    return () => observer.disconnect();
  };
  $effect(() => {
    if (seen && runs.loaded && !queue.active.length) pool.calibrate(runs.trainedOnThisDevice);
  });
</script>

<span class="check soft" data-estimate {@attach watch}>
  {seconds ? `about ${duration(Math.max(1, seconds))} on this device` : ''}
</span>
