// Agreement cannot reveal mistakes that every reviewer shares. Outcomes can, and here they correct the
// confidence that the answers alone would give.
import { belief, file, observations, openSlot, type Dossier } from './dossier.js';
import type { Limits } from './limits.js';
import { at, log, max, min, normalised, scaled, sigmoid } from './vectors.js';

/** Log-odds may be overstated or understated by a factor. */
const SLOPES = [0.35, 0.55, 0.75, 1, 1.3];
const SLOPE_PRIOR = [0.003, 0.003, 0.004, 0.94, 0.05];
/** A share of units may fool every reviewer, however many are asked: 3% until outcomes say otherwise. */
const BLIND_SPOTS = [0, 0.01, 0.03, 0.06, 0.1, 0.15, 0.22, 0.3, 0.4];
const BLIND_SPOT_PRIOR = [0.05, 0.05, 0.71, 0.005, 0.025, 0.07, 0.06, 0.025, 0.005];
/**
 * Confidence is the mean of this slice of the posterior, low side first: overstating it lets bad work
 * through, while understating it costs a review. The slice narrows to the truth as outcomes add up.
 */
const CAUTIOUS_SLICE = { from: 0.2, to: 0.22 };
/** Early misses weigh more, since work goes on resolving while outcomes trickle in. */
const EARLY_MISS_EXTRA = 0.4;
/** The extra has halved after this many outcomes. */
const EARLY_OUTCOMES = 50;

const DISTORTIONS = SLOPES.flatMap((slope) => BLIND_SPOTS.map((blindSpot) => ({ slope, blindSpot })));
const PRIOR = normalised(SLOPE_PRIOR.flatMap((slope) => BLIND_SPOT_PRIOR.map((spot) => slope * spot)));

/** Under each distortion, the real chance of something that the answers put at these log-odds. */
const chances = (logOdds: number): number[] =>
  DISTORTIONS.map(({ slope, blindSpot }) => blindSpot + (1 - 2 * blindSpot) * sigmoid(slope * logOdds));

export class Calibration {
  constructor(
    private readonly limits: Limits,
    private readonly dossier: Dossier = [],
  ) {}

  confidence(logOdds: number, competencies: readonly string[]): number {
    const weights = belief(this.dossier, competencies, PRIOR);
    const ascending = chances(Math.abs(logOdds))
      .map((chance, index) => ({ chance, weight: at(weights, index) }))
      .sort((one, other) => one.chance - other.chance);
    const { from, to } = CAUTIOUS_SLICE;
    let below = 0;
    let aboveEven = 0;
    for (const { chance, weight } of ascending) {
      const inSlice = min(to, below + weight) - max(from, below);
      aboveEven += max(0, inSlice) * max(0, chance - 0.5);
      below += weight;
    }
    return 0.5 + aboveEven / (to - from);
  }

  /** `logOdds` is what the answers had said in favour of what turned out true. */
  observe(logOdds: number, competencies: readonly string[], serial: number): void {
    const slot = openSlot(this.dossier, competencies, serial, this.limits.competencies);
    const earliness = EARLY_OUTCOMES / (EARLY_OUTCOMES + observations(this.dossier, competencies));
    const weight = logOdds < 0 ? 1 + EARLY_MISS_EXTRA * earliness : 1;
    file(this.dossier, slot, scaled(chances(logOdds).map(log), weight), 1);
  }

  state(): Dossier {
    return this.dossier;
  }
}
