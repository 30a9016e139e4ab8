// Asks for approval to send an email, over gRPC, and waits for the decision.
//
//   COUNTERSIGN_API_KEY=... node examples/grpc/client.js
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const proto = loadSync('countersign/v1/reviews.proto', {
  includeDirs: [fileURLToPath(new URL('../../libs/contracts/proto', import.meta.url))],
  enums: String,
  defaults: true,
});
const { ReviewService } = grpc.loadPackageDefinition(proto).countersign.v1;
// Use grpc.credentials.createSsl() for a server that is not on this machine.
const client = new ReviewService(
  process.env.COUNTERSIGN_GRPC ?? '127.0.0.1:4701',
  grpc.credentials.createInsecure(),
);
const metadata = new grpc.Metadata({ waitForReady: true });
metadata.set('authorization', `Bearer ${process.env.COUNTERSIGN_API_KEY}`);

/** Both calls below are safe to repeat, so a restart of the server only delays them. */
async function call(method, request) {
  for (;;) {
    const [error, response] = await new Promise((resolve) =>
      client[method](request, metadata, { deadline: Date.now() + 60_000 }, (...result) => resolve(result)),
    );
    if (!error) return response.review;
    if (error.code !== grpc.status.UNAVAILABLE) throw error;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

function isOpen({ status, chainStatus }) {
  if (chainStatus) return chainStatus === 'active';
  return status !== 'REVIEW_STATUS_DECIDED' && status !== 'REVIEW_STATUS_EXPIRED';
}

let review = await call('createReview', {
  template: 'email-review',
  payloadJson: JSON.stringify({
    to: 'customer@example.com',
    subject: 'Your refund',
    body: 'It is on its way.',
  }),
  actions: ['approve', 'reject'],
  idempotencyKey: randomUUID(),
});
console.log(`Waiting for a decision on ${review.id}`);
while (isOpen(review)) review = await call('waitReview', { id: review.id, timeout: 30 });
client.close();

if (review.authorized) {
  const email = JSON.parse(review.approvedValueJson);
  console.log(`Sending "${email.subject}" to ${email.to}`);
} else {
  console.log(`Not approved: ${review.feedback || review.closedReason || 'no reason given'}`);
  process.exitCode = 1;
}
