import { BIN, environment, serve } from '../../test/support/product.js';
import { resourcesOf } from './measure.js';

/** Builds the structural index in an empty home: what it took, and the `env` that has the index. */
export async function coldIndex(root) {
  const env = environment();
  return { env, ...(await resourcesOf([process.execPath, BIN, 'index', '--structure-only', root], { env })) };
}

/** Gives `use` a function that calls a tool of a new server over stdio and gives the whole result, and its pid. */
export async function withServer(root, env, use) {
  const { client, close, pid } = await serve(null, root, { env });
  try {
    return await use(async (name, input) => {
      const result = await client.callTool({ name, arguments: input });
      if (result.isError) throw new Error(`${name} ${JSON.stringify(input)}: ${result.content[0].text}`);
      return result;
    }, pid);
  } finally {
    await close();
  }
}

/** The results of a call and of each that its cursor leads to. */
export async function allPages(call, name, input) {
  const pages = [await call(name, input)];
  for (let cursor; (cursor = pages.at(-1).structuredContent.nextCursor);)
    pages.push(await call(name, { ...input, cursor }));
  return pages;
}
