// A separate program, which the watchdog in apply.ts runs if the server dies while patching the given root.
import { editableRoot, awaitConsistentTree } from './workspaces.js';

for (const root of process.argv.slice(2)) await awaitConsistentTree(editableRoot(root), {});
