/** Downloads a file. Its name is made from the letters and digits of the title. */
export function saveFile(title: string, extension: string, content: BlobPart): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content]));
  link.download =
    (title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 80) ?? 'craft-lab') + extension;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Without a byte-order mark, Excel misreads any character beyond ASCII. */
export function saveCsv(title: string, text: string | string[]): void {
  const pieces = [text].flat();
  saveFile(title, '.csv', new Blob(pieces.some((piece) => /\P{ASCII}/u.test(piece)) ? ['\ufeff', ...pieces] : pieces));
}
