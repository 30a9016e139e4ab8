import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { readSigned, verifyWebhook } from '@countersign/sdk';
import { serve } from './instance.js';
import { say } from './narration.js';

const EMAIL = { to: 'customer@example.com', subject: 'refund', body: 'Your refund is on its way.' };
const EDIT = { subject: 'Your refund of $40' };

export async function roundTrip({ admin, client }) {
  const agent = await client('agent');
  const reviewer = await client('reviewer', ['reviews:read', 'reviews:decide']);
  const { secret } = await admin.keys.webhookSecret();
  const receiver = new EventEmitter();
  const callbackUrl = await serve(async (request, response) => {
    receiver.emit('webhook', await readSigned(request));
    response.end();
  });
  const arrival = once(receiver, 'webhook');

  const { id } = await agent.reviews.create({
    template: 'email-review',
    payload: EMAIL,
    callback_url: callbackUrl,
  });
  say('agent', `Asks to send ${JSON.stringify(EMAIL)}.`);
  say('countersign', `Review ${id} is pending.`);

  await assert.rejects(agent.reviews.decide(id, { decision: 'approved' }), { status: 403 });
  say('agent', 'Tries to approve its own request, and gets 403.');

  await reviewer.reviews.decide(id, { decision: 'approved', edited_payload: EDIT });
  say('reviewer', `Changes the subject to "${EDIT.subject}", and approves.`);
  await assert.rejects(reviewer.reviews.decide(id, { decision: 'rejected' }), { status: 409 });
  say('reviewer', 'Tries to decide again, and gets 409: a request has one decision.');

  const [webhook] = await arrival;
  const event = verifyWebhook(webhook, secret);
  assert.deepEqual([event.authorized, { ...event.approved_value }], [true, { ...EMAIL, ...EDIT }]);
  say('receiver', `Gets ${event.type}, and its signature verifies.`);
  const altered = Buffer.from(webhook.body).toString().replace('$40', '$400');
  assert.throws(() => verifyWebhook({ ...webhook, body: altered }, secret), { name: 'SignatureError' });
  say('receiver', 'Checks a copy with $40 changed to $400, and that one does not.');
  say('agent', `May now send ${JSON.stringify(event.approved_value)}.`);
}
