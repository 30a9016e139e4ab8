import type { Command } from 'commander';
import { run } from '../session.js';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve MCP on standard input and output, using COUNTERSIGN_URL and COUNTERSIGN_API_KEY')
    .action(
      run(async ({ client }) => {
        const { runMcpBridge } = await import('../../mcp/bridge.js');
        // Making the client has checked both settings.
        await runMcpBridge({ url: client.url, key: process.env.COUNTERSIGN_API_KEY?.trim() ?? '' });
      }),
    );
}
