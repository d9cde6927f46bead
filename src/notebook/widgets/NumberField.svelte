<script lang="ts">
  interface Props {
    label: string;
    value: number | undefined;
    /** Shown while it is empty, which is then allowed. */
    placeholder?: string;
    step?: number | 'any';
  }
  let { label, value = $bindable(), placeholder, step = 1 }: Props = $props();

  // What cannot be read becomes NaN, which the settings' own check then names.
  function read({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    value = placeholder && !input.value && !input.validity.badInput ? undefined : input.valueAsNumber;
  }
  const show = (input: HTMLInputElement) => {
    if (!Object.is(input.valueAsNumber, value ?? NaN)) input.value = String(value ?? '');
  };
</script>

<label class="field">
  <span>{label}</span>
  <input type="number" {step} {placeholder} aria-invalid={Number.isNaN(value)} oninput={read} {@attach show} />
</label>

<style>
  input {
    width: 100%;
    min-width: 5.5rem;
  }
  label {
    grid-template-columns: minmax(min-content, 6.5rem);
    white-space: nowrap;
  }
</style>
