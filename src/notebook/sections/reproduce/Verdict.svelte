<script lang="ts">
  import type { Verdict } from '../../../analysis/claims/checks.ts';

  const { of }: { of: Verdict } = $props();
  const TONES = { holds: 'good', 'does not hold': 'bad', inconclusive: 'warn', 'not run': '' };
</script>

<span class={['tag', TONES[of]]}>{of}</span>

<style>
  span {
    font-size: 0.8rem;
    font-weight: 600;
  }
</style>
