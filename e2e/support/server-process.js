// `countersign start`, with a clock that the test which started it can move forward.
import { serve } from '@countersign/cli';

let offset = Number(process.env.CLOCK_OFFSET_MS);
process.on('message', (milliseconds) => {
  offset = milliseconds;
  process.send('moved');
});
process.on('disconnect', () => process.exit(1));

await serve(process.argv[2], { now: () => Date.now() + offset });
process.exit(0);
