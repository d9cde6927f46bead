import { competingNetwork } from '../competitor.ts';

export const SMOOTHED = {
  'ma-lstm': competingNetwork('MA+LSTM', 'An LSTM on a 5-day moving average'),
  'ema-lstm': competingNetwork('EMA+LSTM', 'An LSTM on a 5-day exponential average'),
  'arima-lstm': competingNetwork('ARIMA+LSTM', 'An LSTM on ARIMA(1,1,1) forecasts'),
  'wavelet-lstm': competingNetwork('Wavelet+LSTM', 'An LSTM on prices denoised by Haar wavelets'),
  'kalman-lstm': competingNetwork('Kalman+LSTM', 'An LSTM on the level of a Kalman filter'),
};
