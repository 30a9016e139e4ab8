import { accepted, invalidField, stringify } from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts';
import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js';
import { lacking } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import type { Failures } from '../http/errors.js';
import type { Call, Route, Routes } from '../http/routes.js';
import { schemaOf } from '../openapi/request-schemas.js';
import { TOOLS } from './tools.js';
import type { Tool } from './tools.js';

export interface ToolResult {
  /** JSON, with users' values exactly as they were sent. */
  text: string;
  isError: boolean;
}

export interface CallersTools {
  /** Only those that the caller's scopes allow. */
  list(): ListedTool[];
  /** Nothing, if there is no such tool. */
  call(name: string, args: ExactJson): Promise<ToolResult | undefined>;
}

export class Toolbox {
  constructor(
    private readonly routes: Routes,
    private readonly failures: Failures,
  ) {}

  for(caller: Caller, signal: AbortSignal): CallersTools {
    return {
      list: () =>
        TOOLS.flatMap((tool) => {
          const route = this.routes.named(tool.route);
          const { access } = route;
          const allowed = access && access !== 'public' && !lacking(caller, access);
          return allowed ? [listing(tool, route)] : [];
        }),
      call: async (name, args) => {
        const tool = TOOLS.find((other) => other.name === name);
        if (!tool) return undefined;
        try {
          const route = this.routes.named(tool.route);
          const result = await route.call({ caller, signal, ...requestOf(tool, route, args) });
          return { text: stringify(tool.show(result as Record<string, unknown>)), isError: false };
        } catch (error) {
          // A refusal is a result rather than a protocol error, so that the model reads it and can correct itself.
          const { code, message } = this.failures.describe(error);
          return { text: stringify({ error: { code, message } }), isError: true };
        }
      },
    };
  }
}

function listing(tool: Tool, route: Route): ListedTool {
  const dto = route.body ?? route.query;
  const { properties = {}, required = [] } = dto ? schemaOf(dto) : {};
  const shown = Object.entries(properties).filter(([name]) => tool.fields?.includes(name) ?? true);
  const namesReview = route.params.length > 0;
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: {
      type: 'object',
      properties: {
        ...(namesReview && { review_id: { type: 'string', description: 'From request_review.' } }),
        ...Object.fromEntries(shown),
        ...tool.properties,
      },
      required: namesReview ? ['review_id', ...required] : required,
    },
    annotations: { readOnlyHint: route.method === 'GET', destructiveHint: tool.destructive ?? false },
  };
}

function requestOf(tool: Tool, route: Route, args: ExactJson): Pick<Call, 'params' | 'body' | 'query'> {
  const id = args.members.get('review_id')?.approximate;
  if (route.params.length > 0 && typeof id !== 'string') {
    accepted(invalidField('review_id', 'review_id is required: send the one that request_review returned.'));
  }
  const given = [...(route.query ? args.members : [])]
    .filter(([, value]) => value.kind !== 'null')
    .map(([name, value]) => [name, value.kind === 'string' ? value.approximate : value.text]);
  return {
    params: { id: id as string },
    body: args.text,
    query: { ...tool.defaults, ...(Object.fromEntries(given) as Record<string, string>) },
  };
}
