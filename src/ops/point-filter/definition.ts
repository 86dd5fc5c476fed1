import { lazy } from '../../base/lazy';
import { definePointStep } from '../definition';
import { PointCloud } from '../points/cloud';
import { parseCondition } from './condition';

export const filterPoints = lazy(async () => (await import('./filter')).filterPoints);

const filterStep = (label: string, help: string, keepsMatches: boolean, unchanging: string) =>
  definePointStep({
    label,
    help,
    group: 'filter',
    parameters: { condition: { kind: 'condition', label: 'Condition', default: unchanging, required: true } },
    check: ({ condition }) => void parseCondition(condition),
    reads: ({ condition }) => parseCondition(condition).attribute,
    async filterPoints(gpu, points, { condition }) {
      using cloud = points.share();
      return await filterPoints(gpu, cloud, { condition: parseCondition(condition), keepsMatches });
    },
  });

export const keepPointsStep = filterStep(
  'Keep points',
  'Use only the points that meet a condition, such as return_number=1 or intensity=100..200',
  true,
  'z=..',
);

export const dropPointsStep = filterStep('Drop points', 'Leave out the points that meet a condition', false, 'z>1e9');

export const useHiddenStep = definePointStep({
  label: 'Use hidden points',
  help: 'Make voxels of withheld points and invisible splats too',
  group: 'filter',
  parameters: {},
  async filterPoints(_, cloud) {
    const all = cloud.withHidden ?? cloud;
    const chunks = all.chunks.map((chunk) => ({ ...chunk, hidden: undefined }));
    return new PointCloud({ ...all, chunks }, all.firstRecord);
  },
});
