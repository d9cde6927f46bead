<script lang="ts">
  let {
    label,
    value = $bindable(),
    optional,
  }: { label: string; value: string | undefined; optional?: boolean } = $props();

  // While a year is being typed, the field passes through dates such as 0002-01-01.
  function read({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.value ? input.validity.valid : optional) value = input.value || undefined;
  }
</script>

<label class="field">
  <span>{label}</span>
  <input
    type="date"
    min="1900-01-01"
    max="2999-12-31"
    {value}
    onchange={read}
    onblur={(event) => (event.currentTarget.value = value ?? '')}
  />
</label>
