// Operators that read one day of one stock. A result that is not a finite number is missing.

/** One stock's days since its listing. NaN is a missing value. */
export type Series = Float64Array;

/** Fills `out` from the operator's series and its plain numbers, such as a window. Day t may read no later day. */
export type Kernel = (out: Series, series: Series[], numbers: number[]) => void;

export const finite = (value: number) => value - value + value;

export function eachDay(compute: (a: number, b: number, c: number) => number): Kernel {
  return (out, [a, b = a, c = a]) => {
    for (let t = 0; t < out.length; t++) out[t] = finite(compute(a[t], b[t], c[t]));
  };
}

// The commonest have loops of their own: a call through `eachDay` costs several times the arithmetic.

export const add: Kernel = (out, [a, b]) => {
  for (let t = 0; t < out.length; t++) out[t] = finite(a[t] + b[t]);
};

export const subtract: Kernel = (out, [a, b]) => {
  for (let t = 0; t < out.length; t++) out[t] = finite(a[t] - b[t]);
};

export const multiply: Kernel = (out, [a, b]) => {
  for (let t = 0; t < out.length; t++) out[t] = finite(a[t] * b[t]);
};

export const divide: Kernel = (out, [a, b]) => {
  for (let t = 0; t < out.length; t++) out[t] = finite(a[t] / b[t]);
};

export const absolute: Kernel = (out, [a]) => {
  for (let t = 0; t < out.length; t++) out[t] = Math.abs(a[t]);
};
