import fs from 'node:fs';
import { actorLabel, isoTime, policySnapshot } from '@countersign/contracts';
import type { ConsistencyProof, Decision, Receipt, Recorded, ReviewEvent } from '@countersign/contracts';
import { keyFingerprint } from '@countersign/crypto';
import { counted, Progress } from '../progress.js';
import { verifyExport } from './export-verifier.js';
import type { ExportListener, Verified } from './export-verifier.js';
import { verifyConsistencyProof, verifyReceipt } from './proofs.js';
import type { Proven } from './proofs.js';
import { readText, readTrust, within } from './trust.js';
import type { Trust, TrustOptions } from './trust.js';

type Fact = [name: string, value: string];

export async function verifyExportFile(file: string, options: TrustOptions): Promise<void> {
  const trust = readTrust(options);
  console.log(describeExport(await readExport(file, trust, 'Verifying'), trust));
}

export async function readExport(
  file: string,
  trust: Trust,
  doing: string,
  listener: ExportListener = {},
): Promise<Verified> {
  const input = fs.createReadStream(file, { fd: file === '-' ? 0 : undefined, highWaterMark: 2 ** 18 });
  const size = file === '-' ? 0 : (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0);
  const bar = new Progress(doing);
  const progress = (events: number): void => bar.show(input.bytesRead, size, counted(events, 'event'));
  try {
    return await verifyExport(input, trust, { ...listener, progress });
  } catch (cause) {
    throw new Error(`${file} does not verify: ${(cause as Error).message}`, { cause });
  } finally {
    bar.clear();
  }
}

export function describeExport(verified: Verified, trust: Trust): string {
  const { header, checkpoint, contents, withheld } = verified;
  const facts: Fact[] = [['Content', header.content ? counted(contents, 'item') : 'not included']];
  if (withheld > 0) facts.push(['Withheld', `${counted(withheld, 'answer')} that could still be undone`]);
  return report(`Verified ${counted(checkpoint.size, 'event')}.`, facts, verified, trust);
}

export function verifyReceiptFile(file: string, options: TrustOptions): void {
  const trust = readTrust(options);
  const text = readText(file);
  within(`${file} does not verify`, () => {
    const receipt = JSON.parse(text) as Receipt;
    const proven = verifyReceipt(receipt, trust);
    const facts = proven.events.flatMap((recorded) => factsOf(recorded, receipt));
    console.log(report(`Verified the receipt of review ${receipt.review_id}.`, facts, proven, trust));
  });
}

export function verifyConsistencyFile(file: string, options: TrustOptions): void {
  const trust = readTrust(options);
  const text = readText(file);
  const proven = within(`${file} does not verify`, () =>
    verifyConsistencyProof(JSON.parse(text) as ConsistencyProof, trust),
  );
  console.log(
    report(
      `Verified: the log has only grown, to ${counted(proven.checkpoint.size, 'event')}.`,
      [],
      proven,
      trust,
    ),
  );
}

function factsOf({ event, at, actor }: Recorded<ReviewEvent>, receipt: Receipt): Fact[] {
  const when = `by ${actorLabel(actor)} at ${isoTime(at)}`;
  switch (event.type) {
    case 'review.opened':
      return [['Submitted', when]];
    case 'review.decided': {
      const { outcome, by, claimedReviewer, policy } = event.decision;
      const claim = claimedReviewer === undefined ? '' : `, which named ${claimedReviewer} (not verified)`;
      return [
        ['Decision', `${outcome} by ${actorLabel(by)} at ${isoTime(event.decision.at)}${claim}`],
        ['Policy', JSON.stringify(policySnapshot(policy))],
        ['Reviewed', event.review.payload],
        ...approvalFacts(event.decision, receipt),
        ...(event.review.seat
          ? [['Chain', `one step of run ${event.review.seat.runId}, which alone authorizes nothing`] as Fact]
          : []),
      ];
    }
    case 'review.closed':
      return [['Decision', `none: closed (${event.reason}) ${when}`]];
    case 'review.run_ended':
      return [
        ['Whole chain', `${event.result.status} at ${isoTime(at)}`],
        ...approvalFacts(event.result.decision, receipt),
      ];
    case 'review.redeemed':
      return [['Redeemed', when]];
    case 'review.erased':
      return [['Erased', when]];
    default:
      return [];
  }
}

function approvalFacts(decision: Decision | undefined, { contents }: Receipt): Fact[] {
  if (!decision?.value) return [];
  const notes = contents.find(({ ref }) => ref === decision.notes)?.text ?? '{}';
  const { approved_digest = 'not in this receipt' } = JSON.parse(notes) as { approved_digest?: string };
  return [
    ['Approved', decision.value],
    ['Digest', approved_digest],
  ];
}

function report(headline: string, facts: Fact[], { checkpoint, publicKey }: Proven, trust: Trust): string {
  const all: Fact[] = [
    ...facts,
    ['Log', checkpoint.origin],
    ['Checkpoint', `${checkpoint.root.toString('base64')}, signed at ${isoTime(checkpoint.time)}`],
    ...trust.earlier.map(({ file }): Fact => ['Extends', file]),
    ['Signing key', `${keyFingerprint(publicKey)}${trust.fingerprint ? ' (trusted)' : ''}`],
  ];
  const unanchored = trust.fingerprint === undefined && trust.earlier.length === 0;
  return [
    headline,
    ...all.map(([name, value]) => `  ${name.padEnd(12)} ${value}`),
    ...(unanchored
      ? ['The key came from the file itself. Compare its fingerprint with the one you trust, or pass --key.']
      : []),
  ].join('\n');
}
