import { competingNetwork } from '../competitor.ts';

/** A smoother may read a stock's whole history. */
const smoothed = (label: string, about: string) => ({ ...competingNetwork(label, about), lookBack: undefined });

export const SMOOTHED = {
  'ma-lstm': smoothed('MA+LSTM', 'An LSTM on a 5-day moving average'),
  'ema-lstm': smoothed('EMA+LSTM', 'An LSTM on a 5-day exponential average'),
  'arima-lstm': smoothed('ARIMA+LSTM', 'An LSTM on ARIMA(1,1,1) forecasts'),
  'wavelet-lstm': smoothed('Wavelet+LSTM', 'An LSTM on prices denoised by Haar wavelets'),
  'kalman-lstm': smoothed('Kalman+LSTM', 'An LSTM on the level of a Kalman filter'),
};
