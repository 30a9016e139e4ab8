import { eventually } from '@countersign/testing';
import type { Api } from './api.js';

/** Opens the event stream with a ticket, and collects its frames. */
export async function openStream(api: Api, { query = '', lastEventId = '' } = {}) {
  const { ticket } = await api.ok('POST', '/events/ticket');
  const controller = new AbortController();
  const response = await fetch(`${api.url}/api/v1/events/stream?ticket=${ticket}&${query}`, {
    signal: controller.signal,
    headers: lastEventId ? { 'last-event-id': lastEventId } : {},
  });
  if (!response.ok) throw new Error(await response.text());
  const frames: ReturnType<typeof JSON.parse>[] = [];
  const stream = {
    frames,
    text: '',
    ended: false,
    close: () => controller.abort(),
    /** Waits for the nth frame of a type, counted from 1. */
    got: (type: string, nth = 1) =>
      eventually(() => {
        const frame = frames.filter((other) => other.type === type)[nth - 1];
        if (!frame)
          throw new Error(`Waiting for ${type} number ${nth}; got [${frames.map((other) => other.type)}]`);
        return frame;
      }),
  };
  const read = async () => {
    let rest = '';
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
      stream.text += chunk;
      const blocks = (rest + chunk).split('\n\n');
      rest = blocks.pop()!;
      for (const block of blocks) {
        const [, id, data] = /^id: (\d+)\ndata: (.*)$/.exec(block) ?? [];
        if (data) frames.push({ id, ...JSON.parse(data) });
      }
    }
  };
  const end = () => (stream.ended = true);
  read().then(end, end);
  await stream.got('open');
  return stream;
}
