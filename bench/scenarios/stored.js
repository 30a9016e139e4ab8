import assert from 'node:assert/strict';
import { withHistory } from '../rig/history.js';
import { measure, timed } from '../rig/measure.js';
import { emails } from '../rig/payloads.js';
import { signIn } from '../rig/session.js';
import { compare } from './ratios.js';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Filters that are each common but match nothing together are the hardest on an index. */
function queries({ ids: [oldest] }, deep) {
  return {
    'list of all': 'reviews',
    'list by status': 'reviews?status=decided',
    'list by rare statuses': 'reviews?status=expired,awaiting_iteration',
    'list by priority': 'reviews?status=pending&priority=critical',
    'list by template': 'reviews?template=rare',
    'list by assignee': 'reviews?assignee=role:admin',
    'list by dates': `reviews?status=pending&from=${daysAgo(80)}&to=${daysAgo(20)}`,
    'no match: template, status': 'reviews?template=rare&status=decided',
    'no match: priority, status': 'reviews?priority=critical&status=decided',
    'no match: assignee, status': 'reviews?assignee=role:reviewer&status=pending',
    'deep page by cursor': `reviews?cursor=${deep}`,
    'deep filtered page': `reviews?status=pending&template=email-review&cursor=${deep}`,
    'inbox queue': 'inbox/queue',
    'inbox queue of a template': 'inbox/queue?template=rare',
    'no match: inbox queue': 'inbox/queue?template=rare&priority=critical',
    'inbox history': 'inbox/queue?tray=history',
    'no match: inbox history': 'inbox/queue?tray=history&template=rare',
    'inbox search': 'inbox/queue?search=order',
    'no match: inbox search': 'inbox/queue?search=nowhere',
    'audit log': 'audit',
    'search by action': 'audit?action=review.decided',
    'search by rare action': 'audit?action=key.issued',
    'search by actor': 'audit?actor=reviewer',
    'search by unknown actor': 'audit?actor=nobody',
    'no match: action, actor': 'audit?action=review.decided&actor=agent',
    'search by date': `audit?to=${daysAgo(80)}`,
    'search by review': `audit?resource_id=${oldest}`,
    receipt: `reviews/${oldest}/receipt`,
    'consistency proof': 'audit/consistency?from=50',
    stats: 'stats',
    feedback: 'feedback',
    'feedback on edits': 'feedback?template=email-review&outcome=edited',
    'no match: feedback': 'feedback?template=rare&outcome=approved',
    'delivery list': 'webhooks/deliveries',
    'delivered deliveries': 'webhooks/deliveries?status=delivered&event_type=review.decided',
    'failed deliveries': 'webhooks/deliveries?status=failed',
    'deliveries of a review': `webhooks/deliveries?review_id=${oldest}`,
    'delivery health': 'webhooks/health',
  };
}

/** Each size has a database of its own. */
export async function stored(bench) {
  const { rig, seconds, stored: sizes = [10_000] } = bench;
  for (const size of sizes) {
    const report = (name, figures) => bench.report(`${size}: ${name}`, figures);
    let system;
    report('seeding', { ms: await timed(async () => (system = await withHistory(rig, size, emails(200)))) });
    report('sealing', { ms: await timed(system.sealed) });
    const { admin, programs } = system;
    assert.ok((await admin.get('stats')).total >= size);

    const session = { headers: { authorization: '', cookie: await signIn(admin, 'admin') } };
    const [deep] = (await admin.get(`reviews?limit=1&to=${daysAgo(85)}`)).items;
    for (const [name, path] of Object.entries(queries(system, deep.id))) {
      const run = () => admin.bytes('GET', path, undefined, path.startsWith('inbox') ? session : {});
      report(name, await measure(system, { run }, seconds / 3));
    }
    for (const program of programs) report(`start ${program.name}`, { ready_ms: await program.restart() });
    await compare({ ...bench, report }, system, await rig.baseline());
    await rig.stop();
  }
}
