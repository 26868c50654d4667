import { XMLParser } from 'fast-xml-parser';

export interface Element {
  tag: string;
  attributes: Partial<Record<string, string>>;
  children: Element[];
  text: string;
}

type ParsedXml = Record<string, unknown>;

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  trimValues: false,
  processEntities: { enabled: true, maxTotalExpansions: Infinity, maxExpandedLength: Infinity },
  maxNestedTags: 1000,
});

function elementOf(tag: string, nodes: ParsedXml[], attributes = {}): Element {
  const element: Element = { tag, attributes, children: [], text: '' };
  for (const { ':@': own, '#text': text, ...rest } of nodes) {
    if (typeof text === 'string') element.text += text;
    for (const [name, inner] of Object.entries(rest))
      element.children.push(elementOf(name, inner as ParsedXml[], own ?? {}));
  }
  return { ...element, text: element.text.trim() };
}

/** Also reads a report that a crash cut short: its open elements end where it does. Undefined if it is no XML. */
export function readXml(text: string): Element | undefined {
  // No framework declares entities, and a report that does could expand without end.
  if (!text.includes('<') || text.includes('<!ENTITY')) return undefined;
  try {
    return elementOf('', parser.parse(text.slice(0, text.lastIndexOf('>') + 1)) as ParsedXml[]);
  } catch {
    return undefined;
  }
}

/** The outermost elements with one of these tags, in order. */
export function findAll({ children }: Element, ...tags: string[]): Element[] {
  return children.flatMap((child) => (tags.includes(child.tag) ? child : findAll(child, ...tags)));
}

export function placeOf({ attributes }: Element): { file?: string | undefined; line?: number | undefined } {
  return { file: attributes.filename ?? attributes.file, line: Number(attributes.line) || undefined };
}
