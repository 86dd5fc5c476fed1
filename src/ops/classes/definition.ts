import { definePointStep } from '../definition';
import { countClasses, filterClasses } from './filter';

const CLASSES = {
  classes: { kind: 'integers', label: 'Classes', default: [2], min: -(2 ** 31), max: 2 ** 32 - 1, required: true },
} as const;

export const keepClassesStep = definePointStep({
  label: 'Keep classes',
  help: 'Use only the points of these LAS classes',
  group: 'filter',
  parameters: CLASSES,
  reads: () => 'class',
  filterPoints: (gpu, cloud, { classes }) => filterClasses(gpu, cloud, { keep: classes }),
  methods: { filterClasses, countClasses },
});

export const dropClassesStep = definePointStep({
  label: 'Drop classes',
  help: 'Leave out the points of these LAS classes',
  group: 'filter',
  parameters: { classes: { ...CLASSES.classes, default: [7, 18] } },
  reads: () => 'class',
  filterPoints: (gpu, cloud, { classes }) => filterClasses(gpu, cloud, { drop: classes }),
});
