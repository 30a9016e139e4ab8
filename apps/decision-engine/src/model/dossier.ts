// A dossier is the evidence about one subject (a reviewer, a producer, the base rate, the calibration):
// a log-likelihood for each hypothesis about it, filed by competency. Drift and sharing between
// competencies work the same way for every subject, so they live here.
import { accumulate, blend, exp, min, plus, posterior, sigmoid, type Vector } from './vectors.js';

/** Observations fade by 1/e over this many later ones in the same competency. */
const LONG_MEMORY = 500;
const SHORT_MEMORY = 30;
/** Prior log-odds (about 1 in 50) that the subject changed within the short memory. */
const CHANGE_LOG_ODDS = -3.9;
/** The prior chance that a subject behaves in one competency as it does in its others. */
const CARRY_OVER = 0.7;

interface Sheet {
  competency: string;
  /** The serial number of the first observation, which tells a sheet from a forgotten namesake. */
  since: number;
  count: number;
  long: number[];
  short: number[];
}

/** Least recently used first. */
export type Dossier = Sheet[];

/** Where an observation was filed, so that it can be revised later at its faded strength. */
export interface Slot {
  serial: number;
  positions: [competency: string, count: number][];
}

/** Makes room for one more observation, and lets the earlier ones fade. */
export function openSlot(
  dossier: Dossier,
  competencies: readonly string[],
  serial: number,
  capacity: number,
): Slot {
  const positions = competencies.map((competency): [string, number] => {
    const index = dossier.findIndex((sheet) => sheet.competency === competency);
    const [sheet = { competency, since: serial, count: 0, long: [], short: [] }] =
      index < 0 ? [] : dossier.splice(index, 1);
    sheet.count += 1;
    fade(sheet.long, LONG_MEMORY);
    fade(sheet.short, SHORT_MEMORY);
    dossier.push(sheet);
    return [competency, sheet.count];
  });
  dossier.splice(0, dossier.length - capacity);
  return { serial, positions };
}

/** Adds an observation (1) or takes it back (-1). Its competencies split it, so it is counted once. */
export function file(dossier: Dossier, slot: Slot, logLikelihood: Vector, sign: 1 | -1): void {
  for (const [competency, count] of slot.positions) {
    const sheet = dossier.find((candidate) => candidate.competency === competency);
    if (!sheet || sheet.since > slot.serial) continue;
    const strength = (memory: number): number =>
      (sign * exp((count - sheet.count) / memory)) / slot.positions.length;
    accumulate(sheet.long, logLikelihood, strength(LONG_MEMORY));
    accumulate(sheet.short, logLikelihood, strength(SHORT_MEMORY));
  }
}

/** The chance of each hypothesis in the named competencies, which borrow from the subject's others. */
export function belief(dossier: Dossier, competencies: readonly string[], prior: Vector): Vector {
  const filed = dossier.filter((sheet) => sheet.long.length > 0);
  const own = filed.filter((sheet) => competencies.includes(sheet.competency));
  const others = filed.filter((sheet) => !own.includes(sheet));
  return followDrift(own, others.length ? blend(prior, followDrift(others, prior), CARRY_OVER) : prior);
}

/** Observations in the named competency that has fewest. */
export function observations(dossier: Dossier, competencies: readonly string[]): number {
  return min(...competencies.map((name) => dossier.find((sheet) => sheet.competency === name)?.count ?? 0));
}

/** Weighs "always been the same" against "changed lately" by how well each explains the record. */
function followDrift(sheets: readonly Sheet[], prior: Vector): Vector {
  if (sheets.length === 0) return prior;
  const long = sheets.map((sheet) => sheet.long).reduce((total, next) => plus(total, next));
  const short = sheets.map((sheet) => sheet.short).reduce((total, next) => plus(total, next));
  const steady = posterior(prior, long);
  const lately = posterior(prior, short);
  const before = posterior(prior, plus(long, short, -1));
  const changed = sigmoid(CHANGE_LOG_ODDS + lately.logEvidence + before.logEvidence - steady.logEvidence);
  return blend(steady.belief, lately.belief, changed);
}

function fade(totals: number[], memory: number): void {
  accumulate(totals, totals, exp(-1 / memory) - 1);
}
