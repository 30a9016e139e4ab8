import type { ModelStream } from '../learning/model-stream.js';

/** With this many outcomes, half of the resolved units are checked. */
const HALFWAY_OUTCOMES = 10;

/** The chance that a resolved unit is spot-checked. It depends on nothing about the unit, so the sample is fair. */
export function samplingRate({
  spotChecks: { rate },
  calibratingOutcomes,
}: Pick<ModelStream, 'spotChecks' | 'calibratingOutcomes'>): number {
  return rate === 0 ? 0 : Math.max(rate, HALFWAY_OUTCOMES / (HALFWAY_OUTCOMES + calibratingOutcomes));
}
