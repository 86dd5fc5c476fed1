import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split('\n');
  return `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
}

/** Where and why text that begins as an object is not JSON, unless it merely ends too soon. Browsers do not all say. */
export function syntaxFault(text: string): string | undefined {
  const errors: ParseError[] = [];
  if (/^\s*\{/.test(text)) parseTree(text, errors, { disallowComments: true });
  if (errors.length === 0 || errors[0].offset + errors[0].length >= text.length) return undefined;
  const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, ' $&');
  return `${placeOf(text, errors[0].offset)}: ${cause.toLowerCase()}`;
}

/** Where the value at a path is, or the nearest one above it that is there. One line of JSON is found by its paths. */
export function placeOfValue(text: string, path: readonly PropertyKey[]): string | undefined {
  const root = text.trim().includes('\n') ? parseTree(text) : undefined;
  const steps = path.filter((step) => typeof step !== 'symbol');
  for (let depth = steps.length; root && depth >= 0; depth--) {
    const node = findNodeAtLocation(root, steps.slice(0, depth));
    if (node) return placeOf(text, node.offset);
  }
  return undefined;
}
