import { inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import * as browser from '../../src/formats/compression/zlib.browser';
import * as node from '../../src/formats/compression/zlib.node';
import { collect } from './support';

async function* chunksOf(...chunks) {
  yield* chunks;
}

describe.each(Object.entries({ node, browser }))('zlib for %s', (_, { deflated, inflated }) => {
  // More pieces than are compressed at once, and the bytes that make the largest sums.
  const parts = [Buffer.from('head'), Buffer.alloc(11 * 2 ** 20 + 5, 'voxleaf'), Buffer.alloc(2 ** 20, 255)];

  test.each([[[]], [parts]])('makes one stream that zlib itself accepts (%#)', async (chunks) => {
    const [whole, packed] = [Buffer.concat(chunks), await collect(deflated(chunksOf(...chunks)))];
    expect(inflateSync(packed).equals(whole)).toBe(true);
    expect((await collect(inflated(chunksOf(packed), 'deflate'))).equals(whole)).toBe(true);
  });

  test("passes on its source's error", async () => {
    async function* failing() {
      yield Uint8Array.of(0x78, 0x9c);
      throw new Error('unreadable');
    }
    await expect(collect(deflated(failing()))).rejects.toThrow('unreadable');
    await expect(collect(inflated(failing(), 'deflate'))).rejects.toThrow('unreadable');
  });
});
