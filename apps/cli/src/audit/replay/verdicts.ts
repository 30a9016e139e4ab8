import type { Evaluation, Recorded } from '@countersign/contracts';
import { VerdictCheck } from '@countersign/decision-engine';
import type { Mismatch } from '@countersign/decision-engine';
import { counted } from '../progress.js';

const MOST_SHOWN = 20;

/** Recomputes the decision engine's evaluations during a replay, and puts the result in words. */
export class Verdicts {
  private readonly check = new VerdictCheck();
  private readonly shown: Mismatch[] = [];

  hear(recorded: Recorded): void {
    const mismatch = this.check.hear(recorded);
    if (mismatch && this.shown.length < MOST_SHOWN) this.shown.push(mismatch);
  }

  summary(): string[] {
    const { matching, mismatching, ofAnotherModel } = this.check.counts;
    const lines = [
      `Recomputed ${counted(matching + mismatching, 'evaluation')} of the decision engine: ${mismatching ? `${mismatching} did not match` : 'no mismatch'}.`,
    ];
    if (ofAnotherModel > 0) {
      lines.push(
        `Not recomputed: ${counted(ofAnotherModel, 'evaluation')} by another version of the model. Replay with the release that made them.`,
      );
    }
    return lines;
  }

  throwIfMismatched(): void {
    const { mismatching } = this.check.counts;
    if (mismatching === 0) return;
    const more = mismatching > MOST_SHOWN ? [`  and ${mismatching - MOST_SHOWN} more`] : [];
    const headline = 'The decision engine recorded evaluations that do not follow from the log:';
    throw new Error([headline, ...this.shown.map(describe), ...more].join('\n'));
  }
}

function describe({ workUnitId, position, recorded, recomputed, fields }: Mismatch): string {
  const said = ({ decision, verdict, confidence }: Evaluation): string =>
    `${decision}, ${verdict} at ${confidence}`;
  const instead = recomputed
    ? `recomputed ${said(recomputed)}; they differ in ${fields.join(', ')}`
    : 'no answer called for it';
  return `  work unit ${workUnitId}, position ${position}: recorded ${said(recorded)}; ${instead}`;
}
