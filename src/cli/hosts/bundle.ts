// An MCP Bundle for Claude Desktop: https://github.com/modelcontextprotocol/mcpb/blob/main/MANIFEST.md
// Desktop's own Node can't load better-sqlite3: its ABI may differ, and on macOS it loads only libraries that Anthropic
// signed. So the bundle holds just a relay, which starts the installed cppmend under the user's Node.
import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { packageFile, packageVersion } from '../../support/folders.js';
import { TOOLS } from '../../tools/registry.js';
import type { Launch } from './launch.js';

const RELAY = 'server/relay.mjs';

function manifest(root: string | undefined, readOnly: boolean): object {
  return {
    manifest_version: '0.3',
    name: 'cppmend',
    version: packageVersion(),
    description: "A compiler's view of a C++ repository, with safe edits and a sandbox to build and test it in.",
    author: { name: 'The cppmend project' },
    license: 'MIT',
    server: {
      type: 'node',
      entry_point: RELAY,
      mcp_config: { command: 'node', args: [`\${__dirname}/${RELAY}`, '${user_config.repository}'] },
    },
    tools: TOOLS.filter(({ effect }) => !readOnly || effect === 'reads').map(({ name, title }) => ({
      name,
      description: title,
    })),
    prompts_generated: !readOnly,
    user_config: {
      repository: {
        type: 'directory',
        title: 'Repository',
        description: 'The top folder of the C++ repository to work on',
        required: true,
        ...(root !== undefined && { default: root }),
      },
    },
  };
}

/** The bytes of an .mcpb file. `launch` has no root: the user chooses one in Desktop, which suggests `root`. */
export function bundleOf(launch: Launch, root: string | undefined): Buffer {
  const json = (value: object): Buffer => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
  return Buffer.from(
    zipSync({
      'manifest.json': json(manifest(root, launch.args.includes('--read-only'))),
      'server/launch.json': json(launch),
      [RELAY]: readFileSync(packageFile('dist/cli/hosts/relay.js')),
    }),
  );
}
