<script lang="ts">
  interface Props {
    label: string;
    multiple?: boolean;
    folder?: boolean;
    onFiles: (files: File[]) => unknown;
  }
  const { label, multiple, folder, onFiles }: Props = $props();

  function chosen({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const files = [...input.files!].map((file) => new File([file], file.webkitRelativePath || file.name));
    input.value = ''; // so that the same file can be chosen again
    if (files.length) onFiles(files);
  }
</script>

<label class="button">
  {label}<input class="unseen" type="file" {multiple} webkitdirectory={folder} onchange={chosen} />
</label>

<style>
  label {
    position: relative;
  }
</style>
