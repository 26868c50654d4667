/** How a case of this name is defined: by GoogleTest's macros, or as a method, in its class or outside it. */
function definitionPatterns(name: string): string[] {
  const [, owner, method] = /^(?:\w+::)*(\w+)::(\w+)(?:\(.*\))?$/.exec(name) ?? [];
  if (owner && method) {
    return [
      String.raw`\bvoid\s+${owner}::${method}\s*\(`,
      String.raw`\b(?:class|struct)\s+${owner}\b[^;{]*\{[^]*?\bvoid\s+${method}\s*\(\s*\)\s*\{`,
    ];
  }
  const [, suite, own] = /(\w+)\.(\w+)/.exec(name.replace(/\/\d+\./, '.')) ?? [];
  return suite && own ? [String.raw`TEST\w*\(\s*${suite}\s*,\s*${own}\s*\)`] : [];
}

/** The line that defines a case. GoogleTest, CppUnit and Qt Test give no place for a crash or an exception. */
export function definitionLine(name: string, source: string): number | undefined {
  const found = definitionPatterns(name)
    .map((pattern) => new RegExp(pattern).exec(source))
    .find(Boolean);
  return found
    ? source.slice(0, found.index + Math.max(0, found[0].lastIndexOf('void '))).split('\n').length
    : undefined;
}
