import { expect, test } from 'vitest';
import { exclusiveScan } from '../../src/gpu/scan';
import { useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import float64 from './float64.wgsl';

const context = useGpu();

test.each([0, 1, 255, 2047, 2048, 2049, 70_001, 2048 * 2048 + 1])(
  'the scan of %d words equals a running sum',
  async (count) => {
    const { gpu } = context;
    const random = seeded(count);
    const words = new Uint32Array(count + 1).map(() => random.int(0, 1000));
    using values = gpu.holding(words);
    using total = exclusiveScan(gpu, values, count);
    let sum = 0;
    const before = words.map((word, index) => (index < count ? (sum += word) - word : word));
    const wanted = Buffer.concat([Buffer.from(before.buffer), Buffer.from(Uint32Array.of(sum).buffer)]);
    expect(Buffer.from(await gpu.read(values, total)).equals(wanted)).toBe(true);
  },
);

test('software float64 has the bits of the hardware, with ties, cancellation and subnormal numbers', async () => {
  const { gpu } = context;
  const random = seeded(64);
  const sign = () => (random() < 0.5 ? -1 : 1);
  // Short significands make exact ties.
  const significand = () => {
    const steps = 2 ** [0, 3, 24, 27, 52][random.int(0, 4)];
    return 1 + Math.floor((random() + random() * 2 ** -32) * steps) / steps;
  };
  const near = (exponent) => sign() * significand() * 2 ** exponent;
  const pairs = Array.from({ length: 40_000 }, () => {
    const exponent = [random.int(-60, 60), random.int(-155, -120), random.int(-1074, -1000), random.int(-540, 500)][
      random.int(0, 3)
    ];
    const a = near(exponent);
    return [
      a,
      [
        near(exponent + random.int(-56, 2)),
        -a * (1 + random.int(-2, 2) * 2 ** -52),
        near(random.int(-3, 3)),
        sign() * 0,
      ][random.int(0, 3)],
    ];
  });
  pairs.push([0, -0], [-0, -0], [-0, 0], [2 ** 53, 1], [2 ** 53 + 2, 1], [-(2 ** 31), 1], [5e-324, 0.5]);
  const numbers = Float64Array.from(pairs.flat());
  using input = gpu.holding(numbers);
  using results = gpu.allocate(pairs.length * 40);
  gpu.forEach(float64, 'evaluate', pairs.length, { params: { count: pairs.length }, pairs: input, results });
  const got = new Float64Array(await gpu.read(results));
  const wrong = pairs.flatMap(([a, b], i) => {
    const inRange = (limit, value) => (Math.abs(a) < limit ? value : undefined);
    const lowWord = new Int32Array(numbers.buffer)[i * 4 + 2];
    return [a + b, a * b, inRange(2 ** 127, Math.fround(a)), inRange(2 ** 53, Math.floor(a) | 0), lowWord]
      .map((wanted, operation) => ({ a, b, operation, wanted, got: got[i * 5 + operation] }))
      .filter((result) => result.wanted !== undefined && !Object.is(result.got, result.wanted));
  });
  expect(wrong.slice(0, 5)).toEqual([]);
});
