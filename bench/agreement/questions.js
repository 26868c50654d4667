// The questions that the comparisons put to the server. Each is asked once, and gives the items of all its pages.
import { allPages } from '../support/product.js';

export function questionsFor(call) {
  const answers = new Map();
  async function complete(tool, input) {
    const pages = (await allPages(call, tool, { ...input, limit: 500 })).map((page) => page.structuredContent);
    if (pages.some((page) => page.partial)) return complete(tool, input);
    return pages.flatMap((page) => page.matches ?? page.symbols);
  }
  function ask(tool, input) {
    const key = JSON.stringify([tool, input]);
    if (!answers.has(key)) answers.set(key, complete(tool, input));
    return answers.get(key);
  }
  return {
    outline: (file) => ask('GetFileOutline', { file }),
    classes: (className) => ask('FindClass', { className }),
    functions: (name) => ask('FindFunction', { name }),
    bases: async (id) => (await ask('GetInheritanceChain', { className: id })).flatMap(({ bases }) => bases),
    callees: async (id) =>
      (await ask('GetFunctionCalls', { functionName: id, direction: 'callees' })).flatMap(({ callees }) => callees),
    references: (id) => ask('FindReferences', { name: id }),
  };
}
