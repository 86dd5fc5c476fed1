import { beforeEach, describe, expect, test } from 'vitest';
import { commandLine, useFolder } from '../cli/support';
import { probeVoxel } from '../../src/tree/probe/voxel';
import { useEngine } from '../engine/support';
import { hasPeers, peer } from '../support/peers';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

/** Two flight lines an hour apart, far denser and brighter on one side. */
const SURVEY = `
import laspy, numpy as np
random = np.random.default_rng(1)
las = laspy.create(point_format=7, file_version='1.4')
las.header.scales = [0.001] * 3
las.x, las.y, las.z = random.random(3000) ** 4 * 12, random.random(3000) * 6, random.random(3000) * 3 - 2
las.intensity = (60000 / (1 + np.array(las.x))).astype('u2')
las.red = (255 / (1 + np.array(las.x))).astype('u2') * 257
las.gps_time = 3.9e8 + random.random(3000) + 3600 * random.integers(0, 2, 3000)
las.write('scan.las')`;

const LOADED = `
import laspy, numpy as np
las, out = laspy.read('scan.las'), np.load('out.npz')
`;
const CHANNELS = ['gps_time', 'gps_time:min', 'gps_time:max', 'z:min', 'z:sum']
  .map((name) => `--channel ${name}`)
  .join(' ');

describe.skipIf(!hasPeers)('the channels of a survey', () => {
  beforeEach(() => peer(SURVEY));

  test.each([
    ['--op refine:3', 1],
    ['--op dilate --op coarsen:4', 1],
    ['--op resample:0.37', 1],
    ['--op resample:2.6', 1],
    ['--op translate:0.3,0,0 --op union:scan.las', 2],
    ['--op rotate:z,30 --op union:scan.las', 2],
    ['--op coarsen:3 --op rotate:z,30 --op union:scan.las', 2],
  ])('keep their totals and means through %s', async (steps, copies) => {
    await voxleaf(`build scan.las --voxel-size 1 ${CHANNELS} ${steps} -o out.npz`);
    const [count, intensity, red, sum, time] = peer(`${LOADED}
error = lambda means, values: float(abs(np.average(means, weights=out['count']) - np.mean(values)))
print(json.dumps([int(out['count'].sum()), error(out['intensity'], las.intensity), error(out['color'][:, 0], las.red >> 8),
    out['z_sum'].sum() / np.sum(las.z), error(out['gps_time'], las.gps_time)]))`);
    expect(count).toBe(3000 * copies);
    expect(intensity).toBeLessThan(0.01);
    expect(red).toBeLessThan(0.5);
    if (copies === 1) expect(sum).toBeCloseTo(1, 5);
    if (copies === 1) expect(time).toBeLessThan(1e-6);
  });

  test.each(['--voxel-size 1', '--voxel-size 1 --op coarsen:2'])('have float64 times with %s', async (options) => {
    await voxleaf(`build scan.las ${CHANNELS} ${options} -o out.npz`);
    const errors = peer(`${LOADED}
groups = [out['point_voxel'] == row for row in range(len(out['ijk']))]
error = lambda name, reduce, values: float(np.abs(out[name] - [reduce(np.array(values)[group]) for group in groups]).max())
print(json.dumps([error('gps_time_min', np.min, las.gps_time), error('gps_time_max', np.max, las.gps_time),
    error('z_min', np.min, las.z), error('gps_time', np.mean, las.gps_time)]))`);
    expect(errors.slice(0, 3)).toEqual([0, 0, 0]);
    expect(errors[3]).toBeLessThan(3e-7);
  });

  test('show those times when a voxel is probed', async () => {
    using cloud = await engine.loadPoints('scan.las');
    using cells = await engine.voxelize(cloud, { voxelSize: 100 });
    using grid = await engine.addChannels(cells, cloud, { names: ['gps_time:max'] });
    const latest = peer(`import laspy\nprint(max(laspy.read('scan.las').gps_time))`);
    expect((await probeVoxel(engine.gpu, grid, [0, 0, 0])).values).toEqual({ gps_time_max: [latest] });
  });

  test('keep those times in every format', async () => {
    const build = 'build scan.las --voxel-size 2 --channel gps_time';
    for (const output of ['out.npz', 'out.csv', 'out.nvdb', 'out.vdb', 'out.las --points mean'])
      await voxleaf(`${build} -o ${output}`);
    for (const format of ['nvdb', 'vdb --grid gps_time']) await voxleaf(`build out.${format} -o ${format[0]}.npz`);
    const [first, ...others] = peer(`${LOADED}
columns = [out['gps_time'], np.genfromtxt('out.csv', delimiter=',', names=True)['gps_time'],
    laspy.read('out.las').gps_time, np.load('n.npz')['gps_time'], np.load('v.npz')['value']]
print(json.dumps([sorted(map(float, column)) for column in columns]))`);
    for (const column of others) expect(column).toEqual(first);
  });
});
