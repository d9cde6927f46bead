<script lang="ts">
  interface Props {
    label: string;
    value: number;
    min: number;
    max: number;
    step?: number;
    /** The value in words. */
    text?: string;
    /** Takes the rest of its row. */
    wide?: boolean;
    disabled?: boolean;
  }
  let { label, value = $bindable(), min, max, step = 1, text, wide, disabled }: Props = $props();
</script>

<label class={['field', { wide }]}>
  <span>{label} <b aria-hidden="true">{text ?? value}</b></span>
  <!-- Not bound: a bound slider would write back any value that lies off its steps. -->
  <input
    type="range"
    {min}
    {max}
    {step}
    {value}
    {disabled}
    aria-valuetext={text}
    oninput={(event) => (value = event.currentTarget.valueAsNumber)}
  />
</label>

<style>
  label {
    flex: 0 1 9.5rem;
  }
  .wide {
    flex: 1 1 15rem;
  }
  b {
    margin-left: 0.3rem;
    color: var(--ink);
    font-variant-numeric: tabular-nums;
  }
  input {
    width: 100%;
    height: 2.15rem;
    margin: 0;
  }
</style>
