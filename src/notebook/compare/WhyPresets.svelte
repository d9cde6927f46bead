<p class="soft">
  AAAI24 and CIKM24 are only date presets, laid over prices that you bring: the CSI 300's for the first, and the S&P
  500's for the second. Those benchmarks' own files are Python pickles of normalised features with five-day labels. They
  hold no closes, so they can feed neither CRAFT nor a backtest, and the paper does not say where its prices for them
  came from. Both train from 2008 where the prices reach that far, and test from July 2020 to the end of 2022 or 2023.
</p>
