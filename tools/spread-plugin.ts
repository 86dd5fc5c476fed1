import { type Plugin, Visitor } from 'vite';

/**
 * Node 20 builds a literal that begins with a spread, and then adds keys, ten times as slowly as any other, and gives
 * each a shape of its own. Kernels' resources are gathered that way, so this puts a key that changes nothing first.
 */
export function quickSpreads(): Plugin {
  return {
    name: 'quick-spreads',
    renderChunk(code) {
      const cuts = [0];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (second && first.type === 'SpreadElement') cuts.push(first.start);
        },
      }).visit(this.parse(code));
      return cuts
        .sort((a, b) => a - b)
        .map((start, index) => code.slice(start, cuts[index + 1]))
        .join('__proto__: Object.prototype, ');
    },
  };
}
