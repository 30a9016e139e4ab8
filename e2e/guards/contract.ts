import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { Api, Received } from '../support/index.js';

export type Json = ReturnType<typeof JSON.parse>;
export type Answer = Awaited<ReturnType<Api['call']>>;

/** The published schemas allow new members. Here they do not, so that an undocumented one fails. */
function closed(_name: string, node: Json) {
  return node?.type === 'object' && node.properties ? { additionalProperties: false, ...node } : node;
}

/** The server's own OpenAPI document, as a judge of what the server sends. */
export class Contract {
  readonly document: Json;
  /** By names such as `GET /api/v1/reviews/:id`. */
  readonly operations = new Map<string, Json>();
  private readonly ajv = new Ajv2020({ strict: false, allErrors: true });

  constructor(text: string) {
    this.document = JSON.parse(text.replaceAll('"#/components/', '"api#/components/'), closed);
    addFormats(this.ajv).addSchema({ components: this.document.components }, 'api');
    for (const [path, item] of Object.entries<Json>(this.document.paths))
      for (const [method, operation] of Object.entries(item))
        this.operations.set(`${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`, operation);
  }

  /** Every way in which a route's answer departs from the document. */
  faults(route: string, { status, headers, text, body }: Answer): string[] {
    const { responses } = this.operations.get(route);
    const described = responses[status] ?? (status >= 400 ? responses.default : undefined);
    if (!described) return [`${status} is not described`];
    if (!described.content) return text ? ['its body is not described'] : [];
    const mediaType = headers.get('content-type')?.split(';')[0] ?? '';
    const content = described.content[mediaType];
    if (!content) return [`${mediaType} is not described`];
    return content.schema ? this.departures(content.schema, body) : [];
  }

  /** The name under which the document describes a webhook, and how it departs from that. */
  webhook({ headers, body }: Received) {
    let name = body.type?.replace(/^(review\.iteration)_.*/, '$1');
    if (headers['x-hic-signature']) name = 'callback.v1';
    if (headers['x-autopoetic-signature']) name = 'workflow.call';
    const { parameters, requestBody } = this.document.webhooks[name]?.post ?? {};
    if (!requestBody) return { name, faults: ['it is not described'] };
    const missing = parameters.filter((header) => !headers[header.name]);
    const faults = this.departures(requestBody.content['application/json'].schema, body);
    return { name, faults: [...missing.map((header) => `${header.name} is missing`), ...faults] };
  }

  departures(schema: Json, value: unknown) {
    const validate = this.ajv.compile(schema);
    if (validate(value)) return [];
    return validate.errors!.map(
      (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
  }
}
