// Only arithmetic, Math.sqrt, Math.exp and Math.log are used in the model: V8 computes them the same way
// in every supported release, whereas the last bit of Math.pow differs.

// Looked up once: in a `vm` context, as under Jest, reading a global costs more than the arithmetic.
export const { exp, log, max, min, round, sqrt } = Math;

export type Vector = readonly number[];

export const at = (vector: Vector, index: number): number => vector[index] ?? 0;
export const sigmoid = (logOdds: number): number => 1 / (1 + exp(-logOdds));
export const zeros = (length: number): number[] => new Array<number>(length).fill(0);

/** Stored numbers keep four decimals, so that a snapshot is both short and exact. Adding 0 turns -0 to 0. */
export const stored = (value: number): number => round(value * 1e4) / 1e4 + 0;

// Vectors that meet are equally long. These loops index directly: through `at`, V8 boxes every number.

export function sum(vector: Vector): number {
  let total = 0;
  for (let index = 0; index < vector.length; index++) total += vector[index] as number;
  return total;
}

export function dot(left: Vector, right: Vector): number {
  let total = 0;
  for (let index = 0; index < left.length; index++)
    total += (left[index] as number) * (right[index] as number);
  return total;
}

// These run for every answer of every refold. Copying and overwriting is faster than `map`.

export function plus(left: Vector, right: Vector, scale = 1): number[] {
  const result = left.slice();
  for (let index = 0; index < result.length; index++)
    result[index] = (left[index] as number) + scale * (right[index] as number);
  return result;
}

export function scaled(vector: Vector, scale: number): number[] {
  const result = vector.slice();
  for (let index = 0; index < result.length; index++) result[index] = scale * (vector[index] as number);
  return result;
}

/** Adds in place, to stored precision. Empty totals start from zero. */
export function accumulate(totals: number[], values: Vector, scale: number): void {
  while (totals.length < values.length) totals.push(0);
  for (let index = 0; index < values.length; index++)
    totals[index] = stored((totals[index] as number) + scale * (values[index] as number));
}

export const blend = (from: Vector, to: Vector, share: number): number[] =>
  plus(scaled(from, 1 - share), to, share);

export const normalised = (weights: Vector): number[] => scaled(weights, 1 / sum(weights));

export interface Posterior {
  belief: number[];
  /** The log of the chance that the prior gave to what was seen. */
  logEvidence: number;
}

/** Bayes' rule over a list of hypotheses, safe from underflow. */
export function posterior(prior: Vector, logLikelihood: Vector): Posterior {
  let peak = -Infinity;
  for (let index = 0; index < prior.length; index++) peak = max(peak, logLikelihood[index] as number);
  const weights = prior.slice();
  for (let index = 0; index < prior.length; index++) {
    weights[index] = (prior[index] as number) * exp((logLikelihood[index] as number) - peak);
  }
  return { belief: normalised(weights), logEvidence: peak + log(sum(weights)) };
}
