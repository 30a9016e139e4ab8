const LF = 0x0a;
const CR = 0x0d;
/** Above the largest body that a server can be set to accept, even with every character escaped twice. */
const MAX_LINE_BYTES = 2 ** 28;

/** The lines of each chunk, as bytes, without LF or CRLF. Hashes are of bytes, so nothing here decodes them. */
export async function* linesOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer[]> {
  let begun: Buffer[] = [];
  let begunBytes = 0;
  const finish = (end: Buffer): Buffer => {
    const line = begun.length > 0 ? Buffer.concat([...begun, end]) : end;
    if (begun.length > 0) [begun, begunBytes] = [[], 0];
    return line[line.length - 1] === CR ? line.subarray(0, -1) : line;
  };
  for await (const chunk of chunks) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LF, start)) >= 0; start = end + 1)
      lines.push(finish(chunk.subarray(start, end)));
    if (start < chunk.length) begun.push(chunk.subarray(start));
    begunBytes += chunk.length - start;
    if (begunBytes > MAX_LINE_BYTES)
      throw new Error(`A line is longer than ${MAX_LINE_BYTES} bytes, so Countersign did not write it.`);
    yield lines;
  }
  if (begun.length > 0) yield [finish(Buffer.alloc(0))];
}
