declare module '*?assemblyscript' {
  /** Wasm binaries in base 64, built without and with relaxed SIMD. */
  export const plain: string, relaxed: string;
}
