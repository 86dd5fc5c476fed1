import ts from 'typescript';
import { expect, test } from 'vitest';
import { chunksOf, streamOf } from '../../src/base/streams';
import { receiveStream, sendStreams } from '../../src/editor/offline/download-protocol';

/** The expression that a node iterates over or hands on. */
function operandsOf(node) {
  if (ts.isForOfStatement(node)) return node.awaitModifier ? [node.expression] : [];
  if (ts.isYieldExpression(node)) return node.asteriskToken ? [node.expression] : [];
  if (ts.isReturnStatement(node)) return node.expression ? [node.expression] : [];
  if (ts.isArrowFunction(node)) return ts.isBlock(node.body) ? [] : [node.body];
  return ts.isCallExpression(node) ? node.arguments : [];
}

test('no code for browsers iterates over a stream or transfers one', () => {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const names = fileNames.filter((name) => /\/src\/(?!cli\/)/.test(name) && !name.endsWith('.node.ts'));
  const program = ts.createProgram(names, options);
  const checker = program.getTypeChecker();
  const faults = [];
  function visit(node) {
    for (const operand of operandsOf(node)) {
      const isIterated = ts.isForOfStatement(node) || ts.isYieldExpression(node);
      const isPosted = ts.isCallExpression(node) && node.expression.getText().endsWith('postMessage');
      const type = checker.getTypeAtLocation(operand);
      const isStream = type.symbol?.name === 'ReadableStream';
      const wanted = isStream && checker.getContextualType(operand);
      const isMisused = isStream && (isIterated || (wanted && /AsyncIterable/.test(checker.typeToString(wanted))));
      if (isMisused || (isPosted && /Stream</.test(checker.typeToString(type))))
        faults.push(`${node.getSourceFile().fileName}: ${operand.getText()}`);
    }
    ts.forEachChild(node, visit);
  }
  for (const name of names) visit(program.getSourceFile(name));
  expect(names.length).toBeGreaterThan(100);
  expect(faults, 'Use chunksOf').toEqual([]);
});

function counting(limit, failure?) {
  const source = { made: 0, isClosed: false };
  async function* chunks() {
    try {
      while (source.made < limit) yield Uint8Array.of(source.made++);
      if (failure) throw failure;
    } finally {
      source.isClosed = true;
    }
  }
  return Object.assign(source, { stream: streamOf(chunks()) });
}

function connect(...sources) {
  const { port1, port2 } = new MessageChannel();
  const streams = sources.map(({ stream }) => stream);
  return { sent: sendStreams(port1, streams).finally(() => port1.close()), received: receiveStream(port2) };
}

test('a download crosses a port in order', async () => {
  const { sent, received } = connect(counting(3), counting(2));
  expect(await new Response(received).arrayBuffer()).toEqual(Uint8Array.of(0, 1, 2, 0, 1).buffer);
  expect(await sent).toBe(true);
});

test('a download is made only as fast as it is taken, and stops when it is given up', async () => {
  const source = counting(1000);
  const { sent, received } = connect(source);
  for await (const [number] of chunksOf(received)) if (number === 5) break;
  expect(await sent).toBe(false);
  expect(source.isClosed).toBe(true);
  expect(source.made).toBeLessThan(12);
});

test('a file that cannot be finished fails its download', async () => {
  const { sent, received } = connect(counting(2, new Error('Lost')));
  await Promise.all([
    expect(sent).rejects.toThrow('Lost'),
    expect(new Response(received).arrayBuffer()).rejects.toThrow('could not be finished'),
  ]);
});
