/** The median, by selection rather than sorting. Reorders the values, which must not be NaN. NaN if there are none. */
export function medianInPlace(values: Float64Array): number {
  if (!values.length) return NaN;
  const middle = values.length >> 1;
  select(values, middle);
  if (values.length % 2) return values[middle];
  let below = values[0];
  for (let i = 1; i < middle; i++) if (values[i] > below) below = values[i];
  return (below + values[middle]) / 2;
}

/** Hoare's selection: leaves nothing larger before `place`, and nothing smaller after it. */
function select(values: Float64Array, place: number): void {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[place];
    let [left, right] = [low, high];
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const held = values[left];
      values[left++] = values[right];
      values[right--] = held;
    }
    if (right < place) low = left;
    if (place < left) high = right;
  }
}
