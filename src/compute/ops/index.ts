export { attention, groupTable } from './attention.ts';
export { contract, multiply, rearrange } from './contract.ts';
export { crossEntropy } from './cross-entropy.ts';
export { compose, feedForward, linear, project } from './linear.ts';
export { addNorm, layerNorm } from './norm.ts';
export { drop, markLargest, pointwise } from './pointwise.ts';
export { recurrent } from './recurrent.ts';
export { lastSteps } from './steps.ts';
