import type { ExactJson } from '@countersign/contracts/json';

/** Indented, with every number exactly as it was sent. */
export function prettyJson(json: ExactJson, indent = ''): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: string[], close: string): string =>
    lines.length === 0 ? open + close : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
  switch (json.kind) {
    case 'object':
      return block(
        '{',
        [...json.members].map(([key, value]) => `${JSON.stringify(key)}: ${prettyJson(value, inner)}`),
        '}',
      );
    case 'array':
      return block(
        '[',
        json.items.map((item) => prettyJson(item, inner)),
        ']',
      );
    // Escapes are undone where they can be, so that `\u0072m` reads as `rm`.
    case 'string':
      return JSON.stringify(json.approximate);
    default:
      return json.text;
  }
}

export function stringOf(json: ExactJson | undefined): string | undefined {
  return json?.kind === 'string' ? (json.approximate as string) : undefined;
}
