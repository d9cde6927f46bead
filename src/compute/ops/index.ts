export { attention, groupTable } from './attention.ts';
export { crossEntropy } from './cross-entropy.ts';
export { compose, feedForward, linear } from './linear.ts';
export { addNorm } from './norm.ts';
export { lastSteps } from './steps.ts';
