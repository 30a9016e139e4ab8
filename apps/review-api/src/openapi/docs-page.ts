import type { Schema } from '@countersign/contracts';
import type { Content, OpenApiDocument, OperationObject } from './document.js';

const ERRORS = [
  ['400', 'The request cannot be read, or names something that it may not use.', 'Fix it.'],
  ['401', 'The credential is missing, unknown or revoked.', 'Send `Authorization: Bearer <key>`.'],
  ['403', 'The credential lacks the scope, or may not act on this review.', 'Use another.'],
  ['404', 'No such route, or no such thing in this project.', 'Check the id and the key.'],
  ['409', 'It has moved on: already decided, or a newer version.', 'Read it again.'],
  ['410', 'It has expired or been erased.', 'Make a new request.'],
  ['413', 'The body is over the size limit.', 'Send less.'],
  ['422', 'A field breaks its rule. `param` and `details` say which.', 'Fix it.'],
  ['429', 'Over the rate limit.', 'Retry after `Retry-After`.'],
  ['500, 503', 'A fault, or an outage.', 'Retry; a create is safe to repeat with an idempotency key.'],
];

const STYLE = `
:root{color-scheme:light dark;--line:#8884;--soft:light-dark(#555,#aaa);font:15px/1.5 system-ui,sans-serif}
body{margin:0 auto;max-width:78rem;display:grid;grid-template-columns:12rem minmax(0,1fr);gap:2rem;padding:0 1rem}
nav{position:sticky;top:0;align-self:start;max-height:100vh;overflow:auto;padding:1.5rem 0;box-sizing:border-box}
nav a{display:block;padding:.15rem 0}main{padding-bottom:4rem}h2{margin-top:2.5rem}h4{margin:.8rem 0 .2rem}
details{border-top:1px solid var(--line);padding:.5rem 0}summary{cursor:pointer}small,summary span{color:var(--soft)}
table{border-collapse:collapse;width:100%}code{font-size:.92em}summary code{font-weight:600;margin-right:.5rem}
td,th{text-align:left;vertical-align:top;padding:.25rem 1rem .25rem 0;border-top:1px solid var(--line)}
td:first-child{white-space:nowrap}section{overflow-x:auto}
@media(max-width:48rem){body{display:block}nav{position:static;columns:2}}`;

/** The whole reference as one page with no script, so it works offline and under any content policy. */
export function docsPage({ info, paths, webhooks, components }: OpenApiDocument): string {
  const sections = new Map<string, string>();
  const add = (title: string, html: string): unknown =>
    sections.set(title, (sections.get(title) ?? '') + html);
  add('reviews', '');
  for (const [path, item] of Object.entries(paths))
    for (const [method, operation] of Object.entries(item))
      add(operation.tags[0], operationHtml(`${method.toUpperCase()} ${path}`, operation));
  for (const [name, { post }] of Object.entries(webhooks))
    if (post) add('webhook-bodies', operationHtml(name, post));
  add(
    'errors',
    `<p>${prose('Every error has this body. Its `code` is stable, and its `message` names the cause and the remedy.')}</p>`,
  );
  add('errors', schemaHtml(components.schemas.Error ?? {}));
  add(
    'errors',
    table(
      ['Status', 'Meaning', 'What to do'],
      ERRORS.map((row) => row.map(prose)),
    ),
  );
  for (const [name, schema] of Object.entries(components.schemas))
    add('objects', `<h3 id="schema-${name}">${name}</h3>${schemaHtml(schema)}`);

  const links = [...sections.keys()].map((title) => `<a href="#${title}">${title}</a>`);
  const bodies = [...sections].map(
    ([title, html]) => `<section><h2 id="${title}">${title}</h2>${html}</section>`,
  );
  return `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<title>${info.title} API</title><style>${STYLE}</style><nav aria-label="Sections">${links.join('')}</nav>
<main><h1>${info.title} API <small>${info.version}</small></h1><p>${prose(info.description)}
${prose('Send an API key as `Authorization: Bearer <key>`.')} For tools, the same reference is
<a href="openapi.json">openapi.json</a>.</p>${bodies.join('')}</main></html>`;
}

function operationHtml(title: string, operation: OperationObject): string {
  const { operationId, summary = '', parameters, requestBody, responses, security } = operation;
  const scopes = security.flatMap(({ apiKey }) => apiKey.map((scope) => `\`${scope}\``));
  const needs = scopes.length > 0 ? `the scope ${scopes.join(' or ')}` : 'any valid credential';
  const rows = parameters.map(({ name, in: place, required, schema }) => row(name, schema, required, place));
  const answers = Object.entries(responses).filter(([status]) => status !== 'default');
  return [
    `<details id="${operationId}"><summary><code>${escape(title)}</code><span>${prose(summary)}</span></summary>`,
    security.length > 0 ? `<p>Needs ${prose(needs)}.</p>` : '',
    rows.length > 0 ? `<h4>Parameters</h4>${table(COLUMNS, rows)}` : '',
    requestBody ? `<h4>Body</h4>${contentHtml(requestBody.content)}` : '',
    ...answers.map(
      ([status, answer]) => `<h4>${status}: ${answer.description}</h4>${contentHtml(answer.content)}`,
    ),
    '</details>',
  ].join('');
}

function contentHtml(content: Content = {}): string {
  return Object.entries(content)
    .map(([mediaType, { schema }]) => (schema ? schemaHtml(schema) : `<code>${mediaType}</code>`))
    .join('');
}

const COLUMNS = ['Name', 'Type', 'Notes'];

function schemaHtml(schema: Schema): string {
  return schema.properties ? table(COLUMNS, rowsOf(schema, '')) : typeOf(schema);
}

/** Nested members are flattened to paths such as `fields[].name`. */
function rowsOf(schema: Schema, path: string): string[][] {
  const { properties = {}, required = [], anyOf = [], items } = schema as Nested;
  return [
    ...Object.entries(properties).flatMap(([name, member]) => {
      const memberPath = path ? `${path}.${name}` : name;
      return [row(memberPath, member, required.includes(name)), ...rowsOf(member, memberPath)];
    }),
    ...anyOf.flatMap((option) => rowsOf(option, path)),
    ...(items ? rowsOf(items, `${path}[]`) : []),
  ];
}

interface Nested {
  properties?: Record<string, Schema>;
  required?: string[];
  anyOf?: Schema[];
  items?: Schema;
}

function row(name: string, schema: Schema, required: boolean, place?: string): string[] {
  const marks = [place, required && 'required'].filter(Boolean).join(', ');
  const fallback =
    schema.default === undefined ? '' : ` The default is \`${JSON.stringify(schema.default)}\`.`;
  const notes = `${(schema.description as string | undefined) ?? ''}${fallback}`;
  return [`<code>${escape(name)}</code> <small>${marks}</small>`, typeOf(schema), prose(notes)];
}

function typeOf(schema: Schema): string {
  const { anyOf, items } = schema as Nested;
  const { $ref, type = 'JSON', format, minimum, maximum } = schema as Record<string, string | undefined>;
  const name = $ref?.split('/').at(-1);
  if (name) return `<a href="#schema-${name}">${name}</a>`;
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (items) return `list of ${typeOf(items)}`;
  if (Array.isArray(schema.enum)) return prose(schema.enum.map((value) => `\`${value}\``).join(', '));
  return minimum === undefined ? (format ?? type) : `${type}, ${minimum} to ${maximum}`;
}

function table(columns: string[], rows: string[][]): string {
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  return `<table>${line('th', columns)}${rows.map((cells) => line('td', cells)).join('')}</table>`;
}

function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, '<code>$1</code>');
}

function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
