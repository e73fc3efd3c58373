// How settings map to a slider's hundred steps.

import { percent } from "../core/wording.js";

export const SENSITIVITY = {
  toStep: (value) => 100 * value,
  fromStep: (step) => step / 100,
  text: (value) => value.toFixed(2),
};

const [SMALLEST, LARGEST] = [0.0001, 0.25]; // shares of the picture

/** Logarithmic, since a distant cat and a near car are a thousand times apart. */
export const AREA = {
  toStep: (value) => (100 * Math.log(Math.max(value, SMALLEST) / SMALLEST)) / Math.log(LARGEST / SMALLEST),
  fromStep: (step) => Number((SMALLEST * (LARGEST / SMALLEST) ** (step / 100)).toPrecision(2)),
  text: percent,
};
