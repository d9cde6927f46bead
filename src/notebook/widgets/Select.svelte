<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string;
    value: Value;
    /** Values, or pairs of a value and its label. */
    options: readonly (Value | readonly [Value, string])[];
  }
  let { label, value = $bindable(), options }: Props = $props();
  const id = $props.id();
  const pairs = $derived(
    options.map((option) => (typeof option === 'object' ? option : ([option, String(option)] as const))),
  );
</script>

<div class="field">
  <span><label for={id}>{label}</label></span>
  <select {id} {value} onchange={(event) => (value = pairs[event.currentTarget.selectedIndex][0])}>
    {#each pairs as [option, text] (option)}<option value={option}>{text}</option>{/each}
  </select>
</div>

<style>
  select {
    max-width: min(100%, 19rem);
    min-width: 5rem;
  }
</style>
