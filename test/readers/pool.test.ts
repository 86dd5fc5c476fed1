import { getEventListeners } from 'node:events';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';
import { pointSource } from '../../src/formats/points/pipeline';
import { WorkerPool } from '../../src/formats/pool/pool';
import { startThread } from '../../src/formats/pool/thread.node';
import { prefetchFrom } from '../../src/model/points';
import { collect, expectRefusal, file } from './support';
import { e57, join, npy, pcd, ply } from './write';

/** Reads a source whose record `i` has the x of `i`, and gives how many are in their place. */
async function countInOrder(input, options?) {
  let [count, batches] = [0, 0];
  for await (const { coordinates, records } of (await openInput(input)).points.batches(options)) {
    for (let i = 0; i < records; i++) if (coordinates.xyz[3 * i] === count) count++;
    batches++;
  }
  expect(batches).toBeGreaterThan(1);
  return count;
}

const ROWS = 120_000;
const TEXT = Array.from({ length: ROWS }, (_, i) => `${i} 0.123456789012 0.123456789012\r\n`).join('');
const recounted = (bytes, count) => bytes.toString().replace(/(vertex|POINTS) 0/, `$1 ${count}`);
const doubles = (count, at) => Buffer.from(new Float64Array(3 * count).map((_, i) => at(i)).buffer);

describe('files of several blocks, in real workers', () => {
  const XYZ = 'x:f64 y:f64 z:f64';
  const MANY = 300_000;
  const scan = () => ({
    fields: { cartesianX: { minimum: 0, maximum: 2 ** 19 }, cartesianY: 'double', cartesianZ: 'double' },
    rows: Array.from({ length: MANY }, (_, i) => [i, 0, 0]),
    pieceBytes: 20_001,
  });

  test.each([
    ['a.xyz', ROWS, () => TEXT],
    ['a.ply', ROWS, () => recounted(ply('ascii', [['vertex', XYZ, []]]), ROWS) + TEXT],
    [
      'a.pcd',
      MANY,
      () =>
        join(
          recounted(pcd('binary', XYZ, []), MANY),
          doubles(MANY, (i) => i / 3),
        ),
    ],
    [
      'a.npy',
      MANY,
      () =>
        npy(
          "'<f8'",
          `(3, ${MANY})`,
          doubles(MANY, (i) => i),
        ),
    ],
    ['a.e57', MANY, () => e57([scan()])],
  ])('%s arrives in order, with progress', async (name, count, content) => {
    const shares = [];
    expect(await countInOrder(file(name, content()), { onProgress: (share) => shares.push(share) })).toBe(count);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect([shares[0] < 1, shares.at(-1)]).toEqual([true, 1]);
  });

  test('a fault far into the file names its line', () =>
    expectRefusal(file('a.xyz', TEXT, '1 2 x\n'), `line ${ROWS + 1}: "x" is not a number`));

  test('cancelling stops the reading, and the next one is whole', async () => {
    const cancel = new AbortController();
    const onProgress = vi.fn(() => cancel.abort());
    await expect(countInOrder(file('a.xyz', TEXT), { signal: cancel.signal, onProgress })).rejects.toMatchObject({
      name: 'AbortError',
    });
    expect(onProgress).toHaveBeenCalledOnce();
    expect(await countInOrder(file('a.xyz', TEXT))).toBe(ROWS);
  });
});

test('the next few files are under way while one is read, and each still gives its own points and faults', async () => {
  const reads = Array(20).fill(0);
  const sources = reads.map((_, index) => {
    const layout = { storage: { format: 'f32' }, columns: { x: { type: 'u8', offset: 0, stride: 1 } } };
    function* jobs() {
      reads[index]++;
      if (index === 2) throw new InputError('is bad');
      yield { task: { decoder: 'table', bytes: Uint8Array.of(index), records: 1, layout }, progress: 1 };
    }
    return pointSource(`${index}`, { info: { records: 1 }, jobs }, 1);
  });
  prefetchFrom(sources, 0);
  expect((await collect(sources[0])).points).toEqual([[0, 0, 0]]);
  expect(reads).toEqual([...Array(17).fill(1), 0, 0, 0]);
  expect((await collect(sources[1])).points).toEqual([[1, 0, 0]]);
  await expect(collect(sources[2])).rejects.toThrow('2: is bad');
  expect((await collect(sources[1])).points).toEqual([[1, 0, 0]]);
  expect(reads.slice(0, 3)).toEqual([1, 2, 1]);
});

describe('the pool', () => {
  const { signal } = new AbortController();
  const column = (offset) => ({ type: 'u8', offset, stride: 3 });
  const layout = {
    storage: { format: 'f32' },
    hasAttributes: false,
    columns: { x: column(0), y: column(1), z: column(2) },
  };
  const task = (records = 1) => ({ decoder: 'table', bytes: Uint8Array.of(1, 2, 3), records, layout });

  function poolOfOne() {
    const threads = [];
    return { threads, pool: new WorkerPool(1, (onReply) => threads[threads.push(startThread(onReply)) - 1]) };
  }

  test.each([
    ['dies', 1, (thread) => thread.stop()],
    ['throws', 99, () => {}],
  ])('reports a worker that %s, and gives the waiting task to another', async (_, records, harm) => {
    const { pool, threads } = poolOfOne();
    const [lost, waiting] = [pool.run('decodePoints', task(records), signal), pool.run('decodePoints', task(), signal)];
    harm(threads[0]);
    await expect(lost).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(/worker .* crashed/),
    });
    expect([...(await waiting).coordinates.xyz]).toEqual([1, 2, 3]);
    expect(threads).toHaveLength(2);
  });

  test("cancels one reader's tasks, running or waiting, and not another's", async () => {
    const { pool } = poolOfOne();
    const cancel = new AbortController();
    const runs = [cancel.signal, signal, cancel.signal].map((each) => pool.run('decodePoints', task(), each));
    cancel.abort();
    expect((await Promise.allSettled(runs)).map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'rejected']);
  });

  test('starts a worker for the first task, moves the bytes to it, and stops it once it has been idle', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const { pool, threads } = poolOfOne();
    expect(threads).toHaveLength(0);
    const tasks = Array.from({ length: 12 }, () => task());
    await Promise.all(tasks.map((each) => pool.run('decodePoints', each, signal)));
    expect([threads.length, tasks[0].bytes.length, getEventListeners(signal, 'abort').length]).toEqual([1, 0, 0]);
    const stop = vi.spyOn(threads[0], 'stop');
    vi.runAllTimers();
    expect(stop).toHaveBeenCalledOnce();
    expect([...(await pool.run('decodePoints', task(), signal)).coordinates.xyz]).toEqual([1, 2, 3]);
    expect(threads).toHaveLength(2);
  });
});
