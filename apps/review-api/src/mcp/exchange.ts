import type { IncomingHttpHeaders } from 'node:http';
import { EMPTY_OBJECT } from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts';
import { VERSION } from '@countersign/runtime';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { CallersTools } from './toolbox.js';

const instructions =
  'Ask for approval before an action that needs it: call request_review, then wait_for_review until it is settled. ' +
  'Act only if `authorized` is true, and then on `approved_value`, which includes the reviewer’s edits.';

// Left to itself, the SDK builds a validator for every server, and so for every message.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one message with a server that lasts for just that message. */
export async function exchange(
  tools: CallersTools,
  message: ExactJson,
  headers: IncomingHttpHeaders,
): Promise<Response> {
  const server = new Server(
    { name: 'countersign', version: VERSION },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.list() }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    // The SDK's copy of the arguments has been through `JSON.parse`, which rounds big numbers.
    const exact = message.members.get('params')?.members.get('arguments') ?? EMPTY_OBJECT;
    const result = await tools.call(params.name, exact);
    if (!result) throw new McpError(ErrorCode.InvalidParams, 'There is no such tool. See tools/list.');
    return { content: [{ type: 'text', text: result.text }], isError: result.isError };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const version = headers['mcp-protocol-version'];
  const request = new Request('http://localhost/mcp', {
    method: 'POST',
    headers: {
      // The answer is always JSON, so there is nothing to negotiate.
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(version && { 'mcp-protocol-version': String(version) }),
    },
  });
  try {
    return await transport.handleRequest(request, { parsedBody: message.approximate });
  } finally {
    await server.close();
  }
}
