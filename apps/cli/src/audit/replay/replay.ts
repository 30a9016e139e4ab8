import {
  contentRefsIn,
  ExactJson,
  foldNext,
  is,
  isAfter,
  isoTime,
  recordedOf,
  stringify,
} from '@countersign/contracts';
import type { Aggregate, Folded, Leaf, Moment, Recorded } from '@countersign/contracts';
import { loadServices } from '../../server/services.js';
import { aggregateFinder } from '../aggregates.js';
import { counted } from '../progress.js';
import { describeExport, readExport } from '../verify/commands.js';
import { readTrust } from '../verify/trust.js';
import type { Trust, TrustOptions } from '../verify/trust.js';
import { Verdicts } from './verdicts.js';

/** Showing one of these recomputes the project's verdicts too, since each rests on all that came before. */
const JUDGED = /^(work_unit|workflow_run)\./;

export interface ReplayOptions extends TrustOptions {
  position?: number;
  at?: string;
}

interface Refolded {
  aggregate: Aggregate;
  folded: Folded;
}

export async function replayFile(
  file: string,
  id: string | undefined,
  options: ReplayOptions,
): Promise<void> {
  if (options.at !== undefined && !is.time.accepts(options.at))
    throw new Error(`--at must be ${is.time.expects}.`);
  if (file === '-') throw new Error('Replay reads the export more than once, so it needs a file.');
  const moment = {
    position: options.position,
    at: options.at === undefined ? undefined : Date.parse(options.at),
  };
  const trust = readTrust(options);

  // Nothing is folded until the file has verified. Knowing each stream's length lets the fold forget it at its end.
  const lengths = new Map<string, number>();
  const wanted = id?.toLowerCase();
  let verdicts = wanted === undefined ? new Verdicts() : undefined;
  const verified = await readExport(file, trust, 'Verifying', {
    event(leaf) {
      const { stream, version, type } = JSON.parse(leaf) as Leaf;
      if (stream === wanted && JUDGED.test(type)) verdicts ??= new Verdicts();
      if (wanted === undefined || stream === wanted) lengths.set(stream, version);
    },
  });
  if (wanted !== undefined && !lengths.has(wanted)) throw new Error(`Nothing in ${file} has the id ${id}.`);

  const kinds = new Map<string, number>();
  let last: Refolded | undefined;
  const fold = await folder(lengths, moment, (refolded) => {
    const { kind } = (last = refolded).aggregate;
    kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  });
  await readExport(file, trust, 'Replaying', {
    event(leaf, { project_id }) {
      const recorded = recordedOf(project_id, leaf);
      fold(recorded);
      verdicts?.hear(recorded);
    },
  });

  const summary = [describeExport(verified, trust), ...(verdicts?.summary() ?? [])];
  if (wanted === undefined) {
    const streams = [...kinds]
      .sort()
      .map(([kind, count]) => `  ${kind.padEnd(12)} ${count.toLocaleString('en')}`);
    const total = [...kinds.values()].reduce((sum, count) => sum + count, 0);
    console.log([...summary, `Refolded ${counted(total, 'stream')}.`, ...streams].join('\n'));
  } else {
    if (!last) throw new Error(`${id} did not exist then.`);
    console.error(summary.join('\n'));
    console.log(await describeState(last, verified.header.content ? file : undefined, trust));
  }
  verdicts?.throwIfMismatched();
}

/** Folds the streams in `lengths`, and reports each once: at its last event, or just before its first after the moment. */
async function folder(
  lengths: Map<string, number>,
  moment: Moment,
  finished: (refolded: Refolded) => void,
): Promise<(recorded: Recorded) => void> {
  const aggregateOf = aggregateFinder((await loadServices()).flatMap(({ aggregates }) => aggregates));
  const open = new Map<string, Folded>();
  return (recorded) => {
    const { streamId, version } = recorded;
    if (!lengths.has(streamId)) return;
    const aggregate = aggregateOf(recorded);
    const late = isAfter(recorded, moment);
    const folded = late ? open.get(streamId) : foldNext(aggregate, open.get(streamId), recorded);
    if (folded && !late && version !== lengths.get(streamId)) return void open.set(streamId, folded);
    open.delete(streamId);
    lengths.delete(streamId);
    if (folded) finished({ aggregate, folded });
  };
}

async function describeState(
  { aggregate, folded }: Refolded,
  contentFile: string | undefined,
  trust: Trust,
): Promise<string> {
  const { state, version, position, at } = folded;
  const described = JSON.stringify(
    {
      resource_type: aggregate.kind,
      resource_id: state.id,
      version,
      position,
      at: isoTime(at),
      view: aggregate.columns?.(state),
      state,
    },
    undefined,
    2,
  );
  if (contentFile === undefined) return described;
  const refs = new Set(contentRefsIn(JSON.stringify(state)));
  const content = new Map<string, ExactJson>();
  await readExport(contentFile, trust, 'Finding content', {
    content: ({ ref, text }) => void (refs.has(ref) && content.set(ref, new ExactJson(text))),
  });
  // Users' JSON is printed as they sent it, so it cannot go through `JSON.stringify`.
  return `${described.slice(0, -2)},\n  "content": ${stringify(content)}\n}`;
}
