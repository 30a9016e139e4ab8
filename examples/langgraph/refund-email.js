// A LangGraph.js graph that drafts an email, pauses until a person answers, and redrafts if they ask.
//
//   COUNTERSIGN_API_KEY=... node examples/langgraph/refund-email.js
import { randomUUID } from 'node:crypto';
import { Countersign } from '@countersign/sdk';
import { FakeListChatModel } from '@langchain/core/utils/testing';
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from '@langchain/langgraph';

const client = new Countersign();
// Scripted, so that the example needs no account. Any chat model fits here.
const model = new FakeListChatModel({
  responses: ['Refund sent.', 'We are sorry about your order. Your refund is on its way.'],
});

const State = Annotation.Root({
  to: Annotation,
  email: Annotation,
  reviewId: Annotation,
  outcome: Annotation,
});

async function draft({ to, outcome }) {
  const reply = await model.invoke(
    `Tell the customer that we have refunded them. ${outcome?.feedback ?? ''}`,
  );
  return { email: { to, subject: 'Your refund', body: reply.content } };
}

async function submit({ email, outcome }, { configurable }) {
  // The thread's id is the idempotency key, so a replay of this node finds the same review.
  const review = outcome
    ? await client.reviews.resubmit(outcome.review.id, {
        payload: email,
        version: outcome.review.current_version,
      })
    : await client.reviews.create({
        template: 'email-review',
        payload: email,
        idempotency_key: configurable.thread_id,
      });
  return { reviewId: review.id };
}

// LangGraph runs an interrupted node again from its top, so this one does nothing else.
const pause = ({ reviewId }) => ({ outcome: interrupt({ reviewId }) });

function send({ outcome }) {
  console.log(`Sending ${JSON.stringify(outcome.value)}`);
  return {};
}

const next = ({ outcome }) => ({ approved: 'send', changes_requested: 'draft' })[outcome.status] ?? END;

const graph = new StateGraph(State)
  .addSequence({ draft, submit, pause })
  .addNode('send', send)
  .addEdge(START, 'draft')
  .addConditionalEdges('pause', next, ['send', 'draft', END])
  .addEdge('send', END)
  .compile({ checkpointer: new MemorySaver() });

const thread = { configurable: { thread_id: randomUUID() } };
let state = await graph.invoke({ to: 'customer@example.com' }, thread);
// With a durable checkpointer, this process could exit here and a webhook could resume the thread.
while (state.__interrupt__) {
  const { reviewId } = state.__interrupt__[0].value;
  console.log(`Paused for review ${reviewId}`);
  state = await graph.invoke(new Command({ resume: await client.wait(reviewId) }), thread);
}
console.log(`Finished: ${state.outcome.status}`);
